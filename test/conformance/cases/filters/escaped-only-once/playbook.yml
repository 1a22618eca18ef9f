# Escaped text stays marked through variables, lists and dicts, but not through facts and loops of tasks.
- hosts: localhost
  gather_facts: false
  vars:
    plain: ['<a>', '&lt;a&gt;']
    alike: '&lt;a&gt;'
    one: "{{ '<a>' | e }}"
    through: "{{ one }}"
    mapped: "{{ plain | map('e') | list }}"
    written: ["{{ '<a>' | e }}", "{{ '<b>' | safe }}", '<c>']
    keyed: "{{ {'k': '<a>' | e} }}"
    inside: "x{{ '<a>' | e }}"
  tasks:
    - debug:
        msg:
          - "{{ one | e }} {{ through | e }} {{ inside | e }}"
          - "{{ one | e }} {{ alike | e }} {{ plain[1] | e }} {{ '&lt;a&gt;' | e }}"
          - "{{ mapped[0] | e }} {{ mapped | first | e }} {{ keyed.k | e }}"
          - "{{ mapped | join(' ') }} | {{ mapped | map('e') | join(' ') }}"
          - "{{ written | map('e') | join(' ') }}"
          - "{% for each in written | sort %}{{ each | e }} {% endfor %}"
          - "{% for each in plain %}{{ each | e }} {% endfor %}"
          - "{{ ['<' | e][0] | e }} {{ ['<'] | map('e') | map('e') | join }}"
          - "{{ one is escaped }} {{ one + '<' }} {{ (one ~ '<') | e }} {{ one | forceescape }}"
          - "{{ one | lower | e }} {{ one | upper | e }} {{ one | trim | e }} {{ one | capitalize | e }} {{ one | center(12) | e }}"
          - "{{ one | indent | e }} {{ one | default('') | e }} {{ one | replace('a&', 'b&') | e }} {{ one | string | e }}"
          - "{{ mapped[:1] | join | e }} {{ one | length }} {{ one | to_json }} {{ one | b64encode }} {{ one | type_debug }}"
          - "{{ one | regex_replace('a', 'b') }} {{ one | split(';') | length }} {{ one is match('&') }} {{ one | hash('md5') }}"
          - "{{ one | int }} {{ one | bool }} {{ one | basename }} {{ one is string }} {{ one is in [alike] }} {{ one | list | length }} {{ one | urlencode }}"
    - set_fact: {kept: "{{ mapped }}", text: "{{ one }}"}
    - debug: {msg: "{{ kept[0] | e }} {{ text | e }}"}
    - debug: {msg: "{{ item | e }}"}
      loop: "{{ mapped }}"
