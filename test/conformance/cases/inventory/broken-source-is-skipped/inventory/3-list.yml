other:
  hosts: [o1]
