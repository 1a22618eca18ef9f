- hosts: web1
  gather_facts: false
  tasks:
    - name: A link
      shell: "echo welcome > motd && ln -s motd link"
      args: { chdir: out }
    - name: Would remove the link
      file: { path: out/link, state: absent }
      check_mode: true
      register: link
    - name: It is the link that is described
      debug:
        msg: "{{ [link.state, link.size] }}"
