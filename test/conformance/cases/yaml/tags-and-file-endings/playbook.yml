- hosts: localhost
  gather_facts: false
  vars_files: [ending.yml]
  vars:
    deep: !unsafe {a: ["{{ one }}", 2], b: {c: "{{ two }}"}}
    typed: [!!str 1, !!int "2", !!float 3, !unsafe 4, !!bool "yes", !!null ""]
    signs: [+, -]
    shallow: "a
  b"
  tasks:
    - debug:
        msg: "{{ [last, deep, typed, signs, shallow] }}"
