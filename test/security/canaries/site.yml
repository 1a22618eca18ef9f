# Every secret holds the word that ../canary.test.ts searches for. Its other files are made there.
- hosts: host0
  gather_facts: false
  vars_files: [vault.yml, inline.yml, plain.yml]
  vars:
    through: "{{ short }}"
  vars_prompt:
    - { name: asked, prompt: Secret }
    - { name: asked_short, prompt: PIN }
  roles:
    - { role: hidden, no_log: true }
    - { role: spec, login: zqkv-spec, code: zqkvA }
  tasks:
    - name: A host tells a secret that no task has read yet
      command: cat {{ scratch }}/old.conf
    - name: Named {{ word }}
      debug: { msg: "{{ word }} {{ word | b64encode }} {{ word | urlencode }} {{ word | to_json }} {{ db_password }}" }
    - debug: { msg: "{{ inline }} {{ asked }} {{ key_lines }} {{ site }} {{ ansible_ssh_pass }}" }
    - debug: { msg: "{{ {'said': phrase} | to_nice_yaml(vault_behavior='decrypt') }}" }
    - debug: { var: item }
      loop: ["{{ word }}", { nested: "{{ inline }}" }]
      loop_control: { label: "for {{ item }}" }
    - foreach: each in [word]
      block: [{ debug: { msg: "{{ each }}" } }]
    - { include_tasks: inner.yml, loop: ["{{ word }}"] }
    - name: Short secrets and hashes stay out of the Variables tab
      assert: { that: ["[short, through, inline_short, holder, asked_short, hashed, users] | length == 7"] }
      vars: { hashed: "{{ word | reverse }}" }
    - set_fact: { derived: "{{ short | upper }}" }
      no_log: true
    - assert: { that: [derived is string] }

    - name: Short {{ short }}, in the step that reads it and wherever that hands it on
      shell: printf '%s ' -p{{ short }} {{ holder.pin }} {{ hostvars.host0.apiKey }}; sleep 0.3
      register: said
    - { debug: { var: said.stdout } }
    - { include_tasks: inner.yml, loop: ["-p{{ asked_short }}"] }
    - { command: "true {{ database.url }} {{ database.password }} {{ generated_password }} {{ port }}" }
    - { command: true --password zqkv-option }
    - { include_tasks: deep.yml }
    - { command: "true {{ deep.pin }}" }
    - { setup: { gather_subset: ["!all", "!min", env] }, delegate_to: localhost }
    - { debug: { var: ansible_env } }
    - { setup: { gather_subset: [min], fact_path: "{{ scratch }}" } }

    - copy: { src: app.env, dest: "{{ scratch }}/env" }
    - copy: { content: "{{ word }}", dest: "{{ scratch }}/content" }
    - copy: { src: vaulted.txt, dest: "{{ scratch }}/copied" }
    - template: { src: vaulted.j2, dest: "{{ scratch }}/rendered" }
    - template: { src: plain.j2, dest: "{{ scratch }}/rendered" }
    - { template: { src: plain.j2, dest: "{{ scratch }}/rotated.conf" }, register: rotation }
    - { lineinfile: { path: "{{ scratch }}/kept.conf", line: "{{ item }}" }, loop: [port = 80], register: kept }
    - { debug: { msg: "{{ item.changed }}" }, loop: "{{ kept.results }}", register: again }
    - { command: "true", loop: "{{ again.results | zip([1]) | list }}" }
    - lineinfile: { path: "{{ scratch }}/rendered", line: "more {{ inline }}" }
    - { template: { src: plain.j2, dest: "{{ scratch }}/refused", validate: "false %s" }, ignore_errors: true }
    - slurp: { src: "{{ scratch }}/content" }
    - name: Split across chunks
      shell: head -c 3 content; sleep 0.4; tail -c +4 content; cat copied >&2
      args: { chdir: "{{ scratch }}" }
    - name: Environment and input are on no command line
      shell: ps -eww -o args > {{ scratch }}/processes; env; cat
      args: { stdin: "{{ word }}" }
      environment: { PASSED: "{{ inline }}" }
    - { shell: 'printf %s "$PASSED"', environment: { PASSED: "{{ inline }}" }, async: 30, poll: 1 }

    - no_log: true
      ignore_errors: true
      block:
        - { set_fact: { key: "{{ lookup('file', 'key.txt') }}" } }
        - { command: "cat {{ scratch }}/generated", register: generated }
        - { shell: "cat {{ scratch }}/unregistered; sleep 0.3; false" }
        - { command: echo zqkv-literal }
        - { import_tasks: imported.yml }
        - { include_tasks: hidden.yml }
        - { command: "cat {{ scratch }}/reply.json", register: reply }
        - { slurp: { src: "{{ scratch }}/unregistered" }, register: slurped }
        - { set_fact: { brief: zqkvB } }
        - { debug: { msg: "{{ item }}" }, loop: "{{ users }}" }
        - { fail: { msg: "{{ item }}" }, loop: [zqkv-item] }
        - { debug: { msg: hello }, loop: "{{ 'zqkv-not-a-list' }}" }
        - { command: "cat {{ scratch }}/unregistered", until: false, retries: 1, delay: 0 }
        - { file: { path: /, state: zqkv-bad-choice } }
        - { file: { path: /, no_such_option: zqkv-bad-option } }
        - { debug: { msg: "{{ 'zqkv-template' | int(base=99) | no_such_filter }}" } }
        - { copy: { content: zqkv-diff, dest: "{{ scratch }}/hidden" } }
        - { include_vars: included.yml }
        - { include_tasks: inner.yml, loop: [zqkv-include] }
        - { add_host: { name: added, note: zqkv-added } }
        - { foreach: "each in ['zqkv-block']", block: [{ debug: { var: each } }] }
    - debug: { msg: "{{ key }} {{ generated.stdout }} {{ included }} {{ users[0].password }}" }
    - debug: { msg: "{{ (reply.stdout | from_json).data[0] }} {{ slurped.content | b64decode }} {{ brief }}" }
    - { assert: { that: [note is string] }, delegate_to: added, vars: { note: "{{ hostvars.added.note }}" } }

    - { shell: 'env | grep SHOP_ID && cat "$SHOP_ACCOUNT" && base64 "$SHOP_ACCOUNT"', delegate_to: localhost }
    - debug: { msg: "{{ shop }} {{ lookup('env', 'SHOP_DSN') | urlsplit('password') }}" }
    - debug: { msg: "{{ (lookup('file', lookup('env', 'SHOP_ACCOUNT')) | from_json).values() | list }}" }

    - { pause: { prompt: Password, echo: false }, register: typed }
    - debug: { var: typed }
    - pause: { prompt: Last }
    - { fail: { msg: "Failed with {{ word }} {{ typed.user_input }} {{ generated.stdout }}" } }

- hosts: host0
  vars_files: ["{{ playbook_dir }}/later.yml"]
