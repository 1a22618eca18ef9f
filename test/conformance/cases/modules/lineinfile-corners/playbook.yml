- name: Corners of lineinfile
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
    seed: "a=1\nb=2\nb=2\nc=3\n"
  tasks:
    - name: Seed a file for each edit
      copy: {dest: "{{ out }}/{{ index }}", content: "{{ item.seed | default(seed) }}"}
      loop: &edits
        - args: {regexp: '^none', line: b=2, insertafter: ^a}
        - args: {regexp: '^none', line: b=2, backrefs: true}
        - args: {regexp: '^b', line: z, insertbefore: ^a, firstmatch: true}
        - args: {line: z, insertafter: BOF}
        - args: {line: z, insertbefore: EOF}
        - args: {line: z, insertafter: ^c}
        - args: {line: z, insertafter: ''}
        - args: {line: c=3, insertafter: ^a}
        - args: {line: ''}
        - args: {regexp: '', line: z}
        - args: {regexp: '2$', line: "z=2\n"}
        - args: {regexp: '\s$', state: absent}
        - args: {search_string: '=2', line: z=2, firstmatch: true}
        - args: {regexp: ^b, line: a=1, state: absent}
        - args: {line: z, mode: '0600'}
        - args: {line: a=1, mode: '0600'}
        - args: {line: true}
        - args: {line: 1.50}
      loop_control: &control {index_var: index, label: "{{ index }}"}
    - name: Edit
      lineinfile: "{{ item.args | combine({'path': out ~ '/' ~ index}) }}"
      loop: *edits
      loop_control: *control
      register: first
    - name: Edit again
      lineinfile: "{{ item.args | combine({'path': out ~ '/' ~ index}) }}"
      loop: *edits
      loop_control: *control
      register: second
    - name: Show the messages
      debug:
        msg: "{{ first.results | map(attribute='msg') | list }}"
