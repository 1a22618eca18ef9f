# Every `shell` task adds one line to its host's trace: see `expectedLabels` in ../trace.ts.
- name: In batches
  hosts: fleet
  gather_facts: false
  serial: [1, 2]
  vars_prompt:
    - { name: ticket, prompt: Ticket, private: false }
  tasks:
    - set_fact: { token: "{{ 999999999 | random }}" }
    - shell: echo same-token {{ token }} >> {{ scratch }}/trace
    - shell: echo each-item {{ item }} >> {{ scratch }}/trace; sleep 0.01
      loop: "{{ range(3) | shuffle }}"
      notify: Restart
    - foreach: zone in ['east', 'west'] | shuffle
      block:
        - shell: echo each-block {{ zone }} >> {{ scratch }}/trace
        - fail:
          when: inventory_hostname != 'host1'
        - shell: echo survived >> {{ scratch }}/trace
      rescue:
        - shell: echo each-rescue {{ zone }} >> {{ scratch }}/trace
      always:
        - shell: echo each-always {{ zone }} >> {{ scratch }}/trace
    - name: Until
      shell: echo attempt >> {{ scratch }}/trace
      register: tried
      until: tried.attempts == 2
      delay: 0
    - pause: { prompt: Go on? }
      when: inventory_hostname != 'host2'
    - include_tasks: "{{ ['left', 'right'] | random }}.yml"
    - meta: flush_handlers
    - shell: echo same-ticket {{ ticket }} >> {{ scratch }}/trace
      notify: Restart
  handlers:
    - name: Restart
      shell: echo handler >> {{ scratch }}/trace

- name: Each at its own pace
  hosts: fleet
  gather_facts: false
  strategy: free
  tasks:
    - until: round == 2
      delay: 0
      block:
        - set_fact: { round: "{{ round | default(0) + 1 }}" }
        - shell: echo each-round {{ round }} >> {{ scratch }}/trace
    - pause: { prompt: Go on? }
    - include_tasks: part.yml
      loop: "{{ [1, 2] | shuffle }}"
    - shell: echo same-token {{ token }} >> {{ scratch }}/trace
      notify: Reload
  handlers:
    - name: Reload
      shell: echo handler >> {{ scratch }}/trace
