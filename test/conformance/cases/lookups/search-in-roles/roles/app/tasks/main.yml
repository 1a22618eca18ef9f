- name: the role comes before the playbook
  debug:
    msg: "{{ query('file', 'both.txt', 'play.txt', 'files/both.txt') }}"

- name: fileglob stops at the first folder and skips hidden files
  debug:
    msg: "{{ query('fileglob', '*.txt', 'conf/*.conf', 'conf/.*') | map('relpath', playbook_dir) }}"

- name: templates and what they include
  debug:
    msg: "{{ [query('template', 'main.j2', 'number.j2', 'nothing.j2'), lookup('template', 'comments.j2', comment_start_string='<#', comment_end_string='#>')] }}"

- name: first_found with undefined names in a variable
  include_vars: "{{ item }}"
  with_first_found: "{{ candidates }}"
  loop_control:
    label: "{{ item | relpath(playbook_dir) }}"

- name: first_found with undefined names in a dict
  debug:
    msg: "{{ flavour }}"
  with_first_found:
    - files: ["{{ nope }}", a.conf]
      paths: ["{{ nope }}", conf]
  loop_control:
    label: "{{ item | relpath(playbook_dir) }}"

- name: first_found with skip
  debug:
    msg: never
  with_first_found:
    - files: [absent]
      skip: true

- name: an undefined name outside a loop (fails)
  debug:
    msg: "{{ lookup('first_found', candidates) }}"
  ignore_errors: true

- name: commands run in the playbook's folder
  debug:
    msg: "{{ lookup('pipe', 'pwd') | relpath(playbook_dir) }}"

- name: passwords are stored in the playbook's folder
  debug:
    msg: "{{ lookup('password', 'out/token chars=x length=4') }}"
