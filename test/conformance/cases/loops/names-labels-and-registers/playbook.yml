- hosts: web1
  gather_facts: false
  vars: {letters: [a, b], item: outer}
  tasks:
    - {name: "Visit {{ thing }} and {{ thing.x | upper }} {{ 1 + 1 }}", debug: {msg: "{{ thing }}"}, loop: [1], loop_control: {loop_var: thing}}
    - {name: Previous item, debug: {msg: "{{ seen.item | default('none') }}"}, loop: "{{ letters }}", register: seen}
    - {name: Bad label, debug: {msg: 1}, loop: [1], loop_control: {label: "{{ nope }}"}, ignore_errors: true}
    - {name: Ignored by item, fail: {}, loop: [true, true], ignore_errors: "{{ item }}"}
    - {name: Undefined in one item, debug: {msg: "{{ item.x }}"}, loop: [{x: 1}, {}, {x: 3}], ignore_errors: true, register: partly}
    - {debug: {msg: "{{ partly.results | map(attribute='failed') }}"}}
    - {name: Label sees the result, debug: {msg: "{{ item }}"}, loop: [x], register: own, loop_control: {label: "{{ [own.msg, none, 1.0] }}"}}
    - {name: Facts of a failed loop, set_fact: {kept: "{{ item }}"}, loop: [1, 2], failed_when: item == 2, ignore_errors: true}
    - {debug: {msg: "{{ [kept is defined, item] }}"}}
    - {name: Skipped by the module, debug: {msg: 1, verbosity: 3}, loop: [1], register: quiet}
    - {debug: {var: quiet}}
    - {name: Break result, debug: {msg: 1}, loop: [1, 2, 3], loop_control: {break_when: item == 2}, register: broke}
    - {debug: {var: broke}}
    - {name: Null list, debug: {msg: 1}, loop: "{{ none }}", ignore_errors: true}
    - {name: Text items, debug: {msg: "{{ item }}"}, with_items: text}
    - {name: Null items, debug: {msg: "{{ item }}"}, with_items: "{{ none }}"}
    - {name: Omitted item, debug: {msg: "{{ item }}"}, loop: [1, "{{ omit }}"]}
    - {name: Keys, debug: {msg: "{{ item }}"}, loop: "{{ {'a': 1}.keys() }}"}
    - {name: Same twice, include_tasks: inner.yml, loop: [a, a], register: included}
    - {debug: {var: included}}
    - {name: Failure that is not ignored, fail: {}, loop: [true, false], ignore_errors: "{{ item }}"}
