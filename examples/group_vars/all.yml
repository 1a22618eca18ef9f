home: "{{ playbook_dir }}/scratch/{{ inventory_hostname }}"
workers: 8
release: "2.4.0"
