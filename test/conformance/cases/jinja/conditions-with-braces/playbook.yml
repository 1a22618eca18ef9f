- hosts: localhost
  gather_facts: false
  ignore_errors: true
  vars:
    word: hello
    written: word == 'hello'
    checks: [word is string, word | length == 5]
  tasks:
    - { name: braces around a boolean, debug: { msg: ran }, when: "{{ word == 'hello' }}" }
    - { name: braces around a written expression, debug: { msg: ran }, when: "{{ written }}" }
    - { name: braces inside a string, debug: { msg: ran }, when: "'{{ word }}' == 'hello'" }
    - { name: braces in a string inside braces, debug: { msg: ran }, when: "{{ '{{ word }}' == 'hello' }}" }
    - { name: a list of written expressions, assert: { that: "{{ checks }}", quiet: true } }
    - { name: escapes count without braces, debug: { msg: ran }, when: '"\n" | length == 1' }
    - { name: braces around an operand (fails), debug: { msg: ran }, when: "{{ 1 }} == 1" }
    - { name: an expression that was put together (fails), debug: { msg: ran }, when: "{{ '2 == ' ~ 2 }}" }
    - { name: an empty condition (fails), debug: { msg: ran }, when: "" }
    - { name: omit (fails), debug: { msg: ran }, when: omit }
