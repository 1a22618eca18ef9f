- hosts: localhost
  gather_facts: false
  tasks:
    - name: do, continue and break
      debug:
        msg: >-
          {%- set seen = [] -%}
          {%- for i in range(9) -%}
          {%- if i == 1 %}{% continue %}{% elif i == 4 %}{% break %}{% endif -%}
          {%- do seen.append(i) -%}
          {%- endfor -%}
          {{ seen }}
    - name: else after a loop that was left early
      debug:
        msg: "{% for i in [1, 2] %}a{% break %}{% else %}b{% endfor %}|{% for i in [1] %}a{% continue %}{% else %}b{% endfor %}"
    - name: do with a call that fails
      debug:
        msg: "{% do [].pop() %}{% do nope.append(1) %}done"
