- name: Outer
  ansible.builtin.import_playbook: sub/middle.yml
  vars: {a: outer}
  tags: wanted
  when: inventory_hostname != 'web2'
- import_playbook: sub/inner.yml
- import_playbook: acme.shop.deploy
  tags: [wanted]
