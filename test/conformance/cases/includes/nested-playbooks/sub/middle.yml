- import_playbook: inner.yml
  vars: {a: middle, b: middle}
