- import_playbook: "{{ other }}.yml"
  vars: {other: second}

- hosts: web1
  gather_facts: false
  vars: {from_play: one, which: picker}
  vars_files: ["{{ from_play }}-vars.yml", [absent.yml, more.yml]]
  roles: ["{{ which }}"]
  tasks:
    - import_tasks: "{{ from_play }}.yml"
    - import_tasks: {file: "{{ playbook_dir }}/{{ from_file }}.yml"}
    - import_tasks: "{{ from_extra | default('absent') }}.yml"
    - import_tasks: "{{ from_alternative }}.yml"
    - import_role: name={{ which }} tasks_from={{ own }}
      vars: {own: deep/entry}
    - include_tasks: "{{ lookup('first_found', ['absent.yml', 'two.yml']) }}"
    - include_tasks: file=one.yml
