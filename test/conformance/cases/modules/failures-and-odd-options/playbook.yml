- hosts: localhost
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  tasks:
    - file: {path: out/tree, state: directory, mode: "0755"}
    - template: {src: conf.j2, dest: out/tree/conf, remote_src: true, mode: "0644"}
    - file: {path: out/tree/conf, mode: "100640", modification_time: "202001020304.05"}
    - file: {path: out/link, src: tree, state: link}
    - ignore_errors: true
      block:
        - {file: {path: out/tree/conf, mode: open}, register: bad_mode}
        - {file: {path: out/tree/conf, src: ../link, state: link}, register: in_the_way}
        - {file: {path: out/none/new, state: touch}, register: no_folder}
        - {file: {path: out/other, src: tree, state: link, recurse: true}}
        - {lineinfile: {path: out/tree/conf, line: x, validate: "sh -c 'echo no >&2; exit 3' %s"}, register: invalid}
        - {copy: {dest: out/tree/conf, content: x, validate: no-such-program %s}, register: no_program}
        - {command: sleep 60, timeout: 1, register: late}
    - debug:
        msg:
          - "{{ [bad_mode, in_the_way] | map(attribute='mode') }} {{ bad_mode.path }} {{ no_folder.path }}"
          - "{{ invalid.msg }} {{ invalid.stderr is defined }} {{ no_program.rc }}"
          - "{{ late.msg }} {{ late.timedout.period }}"

    - name: A copy within the host keeps the times
      copy: {src: "{{ out }}/{{ item }}", dest: "{{ out }}/copy-of-{{ item | basename }}", remote_src: true, mode: "0750"}
      loop: [tree/conf, tree]
      register: copied
    - {stat: {path: "out/{{ item }}"}, loop: [tree/conf, copy-of-conf, copy-of-tree/tree/conf], register: times}
    - debug:
        msg: "{{ times.results | map(attribute='stat.mtime') | unique | length }} {{ copied.results[1].dest }} {{ copied.results[1].mode }}"
    - file: {path: out/link, src: "{{ out }}/copy-of-conf", state: hard}

    - command: tar -cf tree.tar -C out tree
    - {unarchive: {src: tree.tar, dest: "{{ out }}/copy-of-tree/tree"}, register: unpacked}
    - {unarchive: {src: tree.tar, dest: "{{ out }}", creates: "{{ out }}/tree"}, register: needless}
    - {get_url: {url: "file://{{ out }}/tree/conf", dest: out/got, mode: "0644"}, register: got}
    - {replace: {path: out/got, regexp: a, after: start, before: end}, register: no_section}
    - debug:
        msg: ["{{ unpacked.extract_results.rc }}", "{{ needless.keys() | sort }}", "{{ got.msg }}", "{{ no_section.msg }}"]

    - file: {path: out/latest, src: got, state: link}
    - name: A download replaces a link
      get_url: {url: "file://{{ playbook_dir }}/templates/conf.j2", dest: "out/latest", force: true, mode: "0644"}
    - {fetch: {src: out/got, dest: out/fetched, flat: true, mode: "0600"}}
    - {file: {path: out/fetched, mode: "0644"}}
    - check_mode: true
      block:
        - {fetch: {src: out/got, dest: out}, register: fetched}
        - {uri: {url: "file:///"}, register: asked}
    - {stat: {path: null}, register: nowhere}
    - {ping: {data: null}, register: pinged}
    - {lineinfile: {path: out/got, line: x, state: null}, ignore_errors: true}
    - ignore_errors: true
      block:
        - {lineinfile: {path: out/got, line: x, encoding: utf-16}}
        - {async_status: {jid: "1.2", mode: cleanup}, register: no_job}
        - {include_vars: {file: none.yml, name: held}, register: no_vars}
    - debug:
        msg: "{{ [no_job.erased | basename, no_vars.ansible_facts] }}"
    - debug:
        msg: "{{ [fetched.keys() | sort, asked.keys() | sort, nowhere.stat, pinged.ping] }}"
