- hosts: web1
  gather_facts: false
  tasks:
    - name: No password
      command: /bin/true
      become: true
      become_user: nobody
      vars: {ansible_become_exe: "{{ playbook_dir }}/sudo", ansible_pipelining: true}
      failed_when: false
