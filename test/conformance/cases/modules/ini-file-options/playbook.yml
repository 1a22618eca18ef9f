- name: Less common options of ini_file
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
    seed: "top = 1\n\n[a]\nx = 1\n; x = 3\nx = 2\n#off = 1\ntight=1\nbare\n\n# about peers\n[peer]\nkey = one\n\n[peer]\nkey = two\n"
  tasks:
    - name: Seed a file for each edit
      copy: {dest: "{{ out }}/{{ index }}", content: "{{ item.seed | default(seed) }}"}
      loop: &edits
        - args: {section: a, option: x, value: 9}
        - args: {section: a, option: x, value: 2}
        - args: {section: a, option: x, values: [2, 5, 6, 7, 8]}
        - args: {section: a, option: x, value: 9, exclusive: false}
        - args: {section: a, option: x, value: 9, modify_inactive_option: false}
        - args: {section: a, option: 'off', value: 9, modify_inactive_option: false}
        - args: {section: a, option: 'off', value: 9}
        - args: {section: a, option: tight, value: 1, ignore_spaces: true}
        - args: {section: a, option: tight, value: 1}
        - args: {section: a, option: tight, value: ''}
        - args: {section: a, option: bare, allow_no_value: true}
        - args: {section: a, option: tight, allow_no_value: true}
        - args: {section: a, option: bare, value: 3}
        - args: {section: a, option: x, state: absent}
        - args: {section: a, option: x, value: 2, state: absent, exclusive: false}
        - args: {section: a, option: x, state: absent, exclusive: false}
        - args: {section: peer, state: absent}
        - args: {section: peer, state: absent, section_has_values: [{option: key, value: two}]}
        - args: {section: peer, option: ip, value: 7, section_has_values: [{option: key, value: two}]}
        - args: {section: peer, option: ip, value: 7, section_has_values: [{option: key, values: [three, four]}]}
        - args: {section: new, allow_no_value: true}
        - args: {option: top, value: 2}
        - args: {option: other, value: 2}
        - args: {option: top, state: absent}
        - args: {section: gone, option: x, state: absent}
        - {args: {section: a, option: x, value: 1}, seed: "[a]\nx = 1"}
        - {args: {section: a, option: x, value: 1}, seed: "[ a ] ; note\n\tx\t=  1\n"}
        - {args: {option: x, value: 1}, seed: ''}
      loop_control: &control {index_var: index, label: "{{ index }}"}
    - name: Edit
      community.general.ini_file: "{{ item.args | combine({'path': out ~ '/' ~ index}) }}"
      loop: *edits
      loop_control: *control
      register: first
    - name: Edit again
      community.general.ini_file: "{{ item.args | combine({'path': out ~ '/' ~ index}) }}"
      loop: *edits
      loop_control: *control
      register: second
    - name: Show the messages
      debug:
        msg: "{{ first.results | map(attribute='msg') | list }}"
