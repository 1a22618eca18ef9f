- hosts: web1
  gather_facts: false
  vars: {module: debug, given: {msg: given}, sly: "x var=groups"}
  tasks:
    - action: debug msg="two  spaces"
    - action: {module: debug msg=line, msg: field}
    - action: {module: debug, args: {msg: nested}}
    - local_action: {module: debug, msg: local}
    - action: "{{ module }} msg=chosen"
    - debug: msg=own
      args: {msg: lower}
    - debug:
      args: "{{ given }}"
    - debug: "{{ given }}"
    - debug: msg={{ sly }}
    - debug: msg="tab\there \"quoted\" a\\=b" verbosity=0
    - debug: msg={{ [1, 2] | map('string') | join(d=' ') }}
    - debug: !unsafe msg="{{ raw }}"
    - debug: >
        msg='folded
        text'
    -
    - shell: |
        printf '%s|' a=b   "c  d" \
           e
        echo  f chdir=out
      register: lines
    - debug: var=lines.cmd
    - action: {module: nothing_of_this_name}
      when: false
    - copy: free text
      when: false
    - name: The later loop gives the terms
      debug: var=item
      with_items: [1]
      loop: [[2, 3]]
    - debug: var=item
      with_ansible.builtin.items: [[4]]
