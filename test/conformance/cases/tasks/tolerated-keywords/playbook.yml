- hosts: web1
  gather_facts: false
  tasks:
    - {debug: {msg: from an old role}, static: true}
    - {debug: {msg: no handler}, listen: topic}
