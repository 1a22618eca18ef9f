- hosts: all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - {name: with both keywords it goes on, ping: , ignore_unreachable: true, ignore_errors: true}
    - {name: with one it does not, ping: , ignore_unreachable: true}
    - debug: {msg: never}
