- hosts: localhost
  gather_facts: false
  ignore_errors: true
  vars:
    word: hello
    broken: "{{ 1 / 0 }}"
    ports: [80, "{{ ports[0] + 1 }}", "{{ broken }}"]
    span: "{{ range(2) }}"
  tasks:
    - name: a failed argument that is not used
      debug:
        msg:
          - "{{ word | default(broken) }}"
          - "{{ word | default(lookup('file', 'absent')) }}"
          - "{{ true | ternary(1, '{' | from_json) }}"
          - "{% set unused = word.index('z') %}fine"
          - "{{ ports[1] }}"
          - "{{ span | list }}"
    - name: default does not hide a failure (fails)
      debug: { msg: "{{ '{' | from_json | default(1) }}" }
    - name: nor does is defined (fails)
      debug: { msg: "{{ broken is defined }}" }
    - name: nor counting what failed (fails)
      debug: { msg: "{{ ['{'] | map('from_json') | list | length }}" }
    - name: an operator fails at once (fails)
      debug: { msg: "{{ word | default(1 / 0) }}" }
    - name: an undefined index fails at once (fails)
      debug: { msg: "{{ ports[nope] | default(1) }}" }
    - name: a range is no result (fails)
      debug: { msg: "{{ span }}" }
    - name: an if without else is no result (fails)
      debug: { msg: "{{ 1 if not word }}" }
    - name: but it is nothing inside text
      debug: { msg: "<{{ 1 if not word }}>{{ (1 if not word) is defined }}" }
