- hosts: web1
  gather_facts: false
  vars_files: [parts.yml]
  tasks:
    - debug: {msg: "{{ [colour, size] }}"}
    - debug: {msg: "{{ [ansible_run_tags == ['all'], ansible_run_tags == ('all',), ansible_skip_tags == []] }}"}
    - debug: {msg: "{{ ansible_run_tags | union(ansible_skip_tags) }} {{ 'all' in ansible_run_tags }}"}
