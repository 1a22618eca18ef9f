- hosts: all
  gather_facts: false
  tasks:
    - debug: {msg: "{{ [a, b, c, ansible_check_mode, ansible_diff_mode, ansible_forks, ansible_run_tags | sort] }}"}
      tags: [x]
    - {debug: msg=skipped, tags: [y, z]}
