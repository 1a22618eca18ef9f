# Before 2.19, what `string` or `to_json` gave stays text, and equal text from elsewhere does not.
- hosts: web1
  gather_facts: false
  vars:
    secure: false
    word: "False"
    ports: [1]
    sections:
      shown: "{{ secure | string }}"
      lowered: "{{ secure | string | lower }}"
      compared: "{{ 1 == 2 }}"
      chosen: "{% if secure %}True{% else %}False{% endif %}"
      copied: "{{ word }}"
      json: "{{ ports | to_json }}"
      joined: "[{{ 1 }}]"
  tasks:
    - debug: {msg: "{{ sections }}"}
    - debug: {msg: ["{{ sections.shown }}", "{{ sections.compared }}", "{{ [ports] | map('to_json') | first }}"]}
    - copy: {content: "{{ item.content }}", dest: out/ports.json}
      loop: [{content: "{{ ports | to_nice_json }}"}]
    - debug: {msg: "{{ item.value }}"}
      with_dict: {made: "{{ ports | to_json }}", written: "[2]"}
    - set_fact: {stored: "{{ ports | to_json }}"}
    - template: {src: kind.j2, dest: out/kind}
      vars: {passed: "{{ stored }}"}
    - debug: {msg: "{{ [pin, answer] }}"}
      vars: {pin: !unsafe "007", answer: !unsafe yes}
