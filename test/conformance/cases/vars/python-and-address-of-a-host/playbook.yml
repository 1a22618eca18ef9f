- hosts: plain
  gather_subset: ['!all', '!min', python]
  tasks:
    - name: The setting chooses the Python, so none is discovered
      debug:
        msg: "{{ ansible_facts.python.executable }} {{ ansible_facts.discovered_interpreter_python is defined }}"
    - name: A variable may be written in terms of its other spelling
      command: echo reached
      register: reached
      vars:
        ansible_user: "{{ ansible_ssh_user | default('ann') }}"
        ansible_port: "{{ ansible_ssh_port | default(22) }}"
    - debug:
        var: reached.stdout

- hosts: localhost
  gather_facts: false
  tasks:
    - debug:
        msg: "{{ ansible_host }} {{ ansible_connection }}"
