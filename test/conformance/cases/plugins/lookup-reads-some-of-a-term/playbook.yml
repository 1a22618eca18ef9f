- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - debug: {msg: "{{ lookup('member', hostvars.web2, 'port') }}"}
    - debug: {msg: "{{ lookup('member', site, 'name') }}"}
    - debug: {msg: "{{ lookup('member', site, 'owner') }}"}
    - debug: {msg: "{{ lookup('member', site, 'owner') | default('nobody') }}"}
