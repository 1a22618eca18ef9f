- hosts: localhost
  gather_facts: false
  vars:
    shared: [1]
    anchored: &anchored {k: [1]}
    aliases: {a: *anchored, b: *anchored}
    templated: {a: "{{ shared }}", b: "{{ shared }}"}
    partial: [1, "{{ nope }}"]
  tasks:
    - name: what variables share is written out
      debug:
        msg: >-
          {{ [aliases | to_yaml, templated | to_yaml, templated | combine({'z': 1}) | to_yaml, aliases | dict2items | to_yaml] }}

    - name: what the template repeats is an alias
      debug:
        msg: >-
          {{ [anchored, anchored] | to_yaml }}

    - name: an undefined item that is not read
      debug:
        msg: >-
          {{ [partial | first, partial | length, partial | select('defined'), partial | map('default', 0)] }}

    - name: an undefined item that is read
      debug:
        msg: >-
          {{ [partial | list | default('u'), partial | join | default('u'), partial | sort | default('u')] }}

    - name: an undefined item in the result (fails)
      debug:
        msg: >-
          {{ partial | map('string') }}
      ignore_errors: true
