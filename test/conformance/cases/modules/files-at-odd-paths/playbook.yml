- hosts: web1
  gather_facts: false
  vars: {out: "{{ playbook_dir }}/out"}
  tasks:
    - shell: mkdir -p out/shelf; cd out; chmod 755 . shelf; echo jam >jar; ln -s jar label; ln -s shelf rack; ln -s rack/no/such far; ln -s ring ring
    - stat: {path: "{{ out }}/{{ item }}", follow: true}
      loop: [jar/lid, ring]
      register: barred
      ignore_errors: true
    - stat: {path: "{{ out }}/far"}
      register: far
    - file: {path: "{{ out }}/label", state: link, follow: false}
      register: label
    - debug: {msg: "{{ barred.results | map(attribute='msg') | list + [far.stat.lnk_source.split('/')[-3:], label.src] }}"}
    - name: Only the new folder gets the mode
      file: {path: "{{ out }}/new/../shelf", state: directory, mode: '0700'}
    - stat: {path: "{{ out }}/{{ item }}"}
      loop: [., new, shelf]
      register: folders
    - debug: {msg: "{{ folders.results | map(attribute='stat.mode') | list }}"}
    - name: Check mode sees that a file is in the way
      copy: {dest: "{{ out }}/jar/lid", content: tin}
      check_mode: true
      ignore_errors: true
    - lineinfile: {path: "{{ out }}/label", line: plum, backup: true}
      register: edit
    - tempfile: {prefix: "{{ out }}/shelf/tin-"}
      register: whole
    - tempfile: {path: "{{ out }}/new/..//", prefix: shelf/tin-}
      register: part
    - tempfile:
      environment: {TMPDIR: "{{ out }}/none", TEMP: "{{ out }}/shelf"}
      register: second
    - debug: {msg: "{{ [edit.backup, whole.path, part.path, second.path] | map('replace', out, '') | map('regex_search', '^[a-z/]+') | list }}"}
    - file: {path: "{{ item.1 }}", state: absent}
      loop: "{{ range(6) | zip([edit.backup, whole.path, part.path, second.path, out ~ '/ring', out ~ '/far']) | list }}"
      loop_control: {label: "{{ item.0 }}"}
