# `until` over a whole loop, and over a block.
- name: Repeat several steps until the last one succeeds
  hosts: canary
  gather_facts: false

  tasks:
    - name: Start afresh
      shell: mkdir -p {{ home | quote }} && cd {{ home | quote }} && rm -f mounts restarts

    # All three commands run again, in order, until the third one finds the volume.
    - name: Attach, settle, probe
      shell: "{{ item }}"
      args:
        chdir: "{{ home }}"
      loop:
        - echo attached | tee -a mounts
        - sleep 0.2
        - "[ $(wc -l < mounts) -ge 3 ] && echo /data || echo absent"
      register: volume
      until: "'/data' in volume.results[2].stdout"
      retries: 4
      delay: 1
      loop_control:
        until_scope: loop

    - name: Restart until ready
      until: probe.stdout | int >= 2
      retries: 4
      delay: 1
      block:
        - name: Restart
          shell: echo >> {{ home | quote }}/restarts

        - name: Count the ready workers
          shell: wc -l < {{ home | quote }}/restarts
          register: probe
          changed_when: false
