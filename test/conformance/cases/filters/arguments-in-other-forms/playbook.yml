- hosts: localhost
  gather_facts: false
  vars:
    deep: {a: {b: [1]}}
    broken: "[\"a\nb\"]"
    word: &word first
    aliased:
      *word: 1
  tasks:
    - name: Keys that are numbers
      debug:
        msg:
          - "{{ {443: 'https', 80: 'http'} | to_nice_json }}"
          - "{{ {443: 'https', 80: 'http'} | tojson | string }}"
    - name: Further positional arguments of the YAML filters do nothing
      debug:
        msg:
          - "{{ deep | to_yaml(8, default_flow_style=false) }}"
          - "{{ deep | to_nice_yaml(2, 80) }}"
    - name: Unknown keywords do nothing
      debug:
        msg:
          - "{{ 'a' | comment(colour='red') }}"
          - "{{ 'abc' | regex_search('b', dotall=true) }}"
    - name: A comment without a first line
      debug:
        msg:
          - "{{ 'a' | comment(prefix=none) }}"
    - name: A size from a division
      debug:
        msg:
          - "{{ [1, 2, 3] | batch((3 / 2) | round(0, 'ceil')) | list }}"
    - name: Pairs as lists
      debug:
        msg:
          - "{{ ['a', 'b'] | zip([1, 2]) | items2dict(key_name=0, value_name=1) }}"
          - "{{ dict.fromkeys(['a', 'b'], 0) }}"
    - name: Case counts beside a list
      debug:
        msg:
          - "{{ ['a', 'A', [1], [1]] | unique }}"
    - name: Equal dicts in another order
      debug:
        msg:
          - "{{ {'b': 1, 'a': 2} | combine({'a': 2, 'b': 1}) | list }}"
    - name: A line break in a JSON string
      debug:
        msg:
          - "{{ broken | from_json(strict=false) }}"
    - name: An alias as a key
      debug:
        msg:
          - "{{ aliased }}"
    - name: A macro sees the names as they were at its import
      debug:
        msg:
          - "{{ lookup('template', 'importing.j2') }}"
    - name: A size with more text
      ignore_errors: true
      debug:
        msg:
          - "{{ '2 megabytes free' | human_to_bytes }}"
