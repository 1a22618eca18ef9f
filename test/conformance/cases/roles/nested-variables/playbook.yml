- hosts: web1
  gather_facts: false
  vars: {play_var: play}
  pre_tasks:
    - debug: {msg: "{{ [shared, outer_default, leaf_default, leaf_var, given | default('unset'), keyword | default('unset')] }}"}
  roles:
    - {role: outer, given: parameter, vars: {keyword: keyword}}
  tasks:
    - debug: {msg: "{{ [shared, shared_var, given | default('unset'), keyword | default('unset'), inner_var | default('unset'), imported_var | default('unset')] }}"}
    - set_fact: {given: fact, keyword: fact}
    - {import_role: {name: imported}, vars: {given: import}}
    - {include_role: {name: inner}, vars: {given: include}}
    - {include_role: {name: inner, public: true}, vars: {passed: include}}
    - debug: {msg: "{{ [inner_var, passed | default('unset'), role_names | unique | sort] }}"}
