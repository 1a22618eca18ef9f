- hosts: web
  gather_facts: false
  tasks:
    - {name: Included, include_tasks: step.yml, loop: [1, 2]}
    - {name: Not included, include_tasks: step.yml, when: false}
    - {name: Meta, meta: noop}
    - {name: Items, debug: var=item, loop: [1, 2], changed_when: item == 2}
    - {name: Failing items, debug: var=item, loop: [1], failed_when: true, ignore_errors: true}
    - {name: Secret, debug: var=item, loop: [1], no_log: true, changed_when: true}
    - {name: Retried, debug: msg=again, retries: 1, delay: 0, until: false, ignore_errors: true}
