- hosts: web
  gather_facts: false
  tasks:
    - debug:
        msg: "{{ [group_names, url, ratio, tags_seen | default(none), since | default('') | type_debug] }}"
