home: "{{ playbook_dir }}/scratch/{{ inventory_hostname }}"
workers: 8
