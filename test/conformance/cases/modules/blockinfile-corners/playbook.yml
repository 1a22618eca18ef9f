- name: Corners of blockinfile
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
    seed: "a=1\nb=2\nc=3\n"
  tasks:
    - name: Seed a file for each edit
      copy: {dest: "{{ out }}/{{ index }}", content: "{{ item.seed | default(seed) }}"}
      loop: &edits
        - args: {block: x, insertafter: '(?m)^a.*\n^b'}
        - args: {block: x, insertbefore: '(?m)^b.*\n^c'}
        - args: {block: x, insertafter: ^a, prepend_newline: true, append_newline: true}
        - args: {block: x, insertbefore: ^none}
        - args: {block: "x\n\n"}
        - args: {state: absent}
        - args: {block: x, mode: '0600'}
        - {args: {block: x}, seed: "# END ANSIBLE MANAGED BLOCK\nold\n# BEGIN ANSIBLE MANAGED BLOCK\nz\n"}
        - {args: {block: x}, seed: "# BEGIN ANSIBLE MANAGED BLOCK\nold\n"}
        - {args: {block: x, prepend_newline: true}, seed: ''}
      loop_control: &control {index_var: index, label: "{{ index }}"}
    - name: Edit
      blockinfile: "{{ item.args | combine({'path': out ~ '/' ~ index}) }}"
      loop: *edits
      loop_control: *control
      register: first
    - name: Edit again
      blockinfile: "{{ item.args | combine({'path': out ~ '/' ~ index}) }}"
      loop: *edits
      loop_control: *control
      register: second
    - name: Show the messages
      debug:
        msg: "{{ first.results | map(attribute='msg') | list }}"
