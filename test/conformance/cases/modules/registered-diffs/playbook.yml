- hosts: localhost
  gather_facts: false
  tasks:
    - {file: {path: out, state: directory, mode: "0755"}}
    - {copy: {dest: out/a, content: "one\n", mode: "0644"}, register: written}
    - {copy: {dest: out/a, content: "one\n", mode: "0640"}, register: settled}
    - {file: {path: out/a, mode: "0600"}, register: narrowed}
    - {lineinfile: {path: out/a, line: two}, register: plain}
    - {ini_file: {path: out/b, option: k, value: v, mode: "0644"}, register: ini}
    - debug:
        msg: "{{ [written.diff, settled.diff is defined, narrowed.diff is defined, plain.diff, ini.diff] }}"
    - diff: true
      block:
        - {copy: {dest: out/a, content: "one\ntwo\n", mode: "0640"}, register: settled}
        - {file: {path: out/a, mode: "0640"}, register: same}
        - {file: {path: out/none, state: absent}, register: gone}
        - {lineinfile: {path: out/a, line: two}, register: kept}
        - {blockinfile: {path: out/a, block: three, mode: "0644"}, register: both}
        - {lineinfile: {path: out/c, line: one, create: true, mode: "0711"}, register: made}
        - {ini_file: {path: out/b, option: k, value: v, mode: "0600"}, register: ini}
        - {replace: {path: out/a, regexp: nowhere, mode: "0600"}, register: replaced}
    - debug:
        msg: "{{ [settled.diff, same.diff, gone.diff is defined] }}"
    - debug:
        msg: "{{ [kept.diff, both.diff, made.diff[1].after, ini.diff, replaced.diff is defined] }}"
    - diff: true
      check_mode: true
      block:
        - {lineinfile: {path: out/d, line: one, create: true, mode: "0600"}, register: line}
        - {file: {path: out/e, state: directory, mode: "0700"}, register: folder}
        - {file: {path: out/f, state: touch, mode: "0600"}, register: touched}
    - debug:
        msg: "{{ [line.diff, folder.diff, touched.diff is defined] }}"
