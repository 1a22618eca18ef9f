- hosts: localhost
  gather_facts: false
  tasks:
    - file: {path: out, state: directory, mode: "0755"}
    - copy: {dest: out/sections, content: "[a]\nx\n[b]\non\noff\n", mode: "0644"}
    - name: The same line in a later section does not count
      lineinfile: {path: out/sections, line: "on", insertafter: '^\[a', firstmatch: true}
      loop: [first, again]
    - lineinfile: {path: out/sections, line: "off", insertbefore: '^\[b', firstmatch: true}
      loop: [first, again]
    - name: One before the anchor does
      lineinfile: {path: out/sections, line: x, insertafter: '^\[b', firstmatch: true}
    - ini_file:
        path: out/{{ item }}.ini
        section: peer
        section_has_values: [{option: address, value: old}]
        option: address
        value: new
        exclusive: "{{ item }}"
        mode: "0644"
      loop: [true, false]
