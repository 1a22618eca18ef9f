- hosts: localhost
  gather_facts: false
  vars:
    site: {name: shop}
  tasks:
    - name: A switch in quotes
      ignore_errors: true
      debug:
        msg:
          - "{{ lookup('template', 'quoted.j2') }}"
    - name: An unknown key
      ignore_errors: true
      debug:
        msg:
          - "{{ lookup('template', 'unknown.j2') }}"
    - name: Undefined fallbacks that are not needed
      ignore_errors: true
      debug:
        msg:
          - "{{ site.get('name', absent) }}"
          - "{{ '5' | int(absent) }}"
          - "{{ [site] | map(attribute='name', default=absent) | list }}"
          - "{{ [] | select('eq', absent) | list }}"
          - "{{ lookup('vars', 'site', default=absent) }}"
    - name: Undefined values that are only kept
      ignore_errors: true
      debug:
        msg:
          - "{{ dict(a=1, b=absent).a }}"
          - "{% set ns = namespace(a=absent, b=1) %}{{ ns.b }}"
          - "{{ {'a': absent, 'b': 1} | dict2items | selectattr('value', 'defined') | items2dict }}"
          - "{{ absent | items | list }}"
    - name: An undefined item is appended
      ignore_errors: true
      debug:
        msg:
          - "{% set all = [] %}{% set _ = all.append(absent) %}{{ all | length }}"
    - name: An undefined fallback that is needed
      ignore_errors: true
      debug:
        msg:
          - "{{ site.get('port', absent) }}"
    - name: An undefined key
      ignore_errors: true
      debug:
        msg:
          - "{{ site.get(absent, 1) }}"
    - name: An undefined value to compare with
      ignore_errors: true
      debug:
        msg:
          - "{{ [1] | select('eq', absent) | list }}"
    - name: Attributes of Python
      ignore_errors: true
      debug:
        msg:
          - "{{ site.__class__.__name__ }}"
          - "{{ site.name.__class__.__name__ }}"
          - "{{ [site.__class__ == {}.__class__, site.__contains__('name'), site.__len__()] }}"
    - name: Hexadecimal numbers in a sequence
      ignore_errors: true
      debug:
        msg: "{{ query('sequence', 'start=0x0f00 count=2 format=%04x', '0x0a-0x0c') }}"
