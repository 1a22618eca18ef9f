- hosts: web1
  gather_facts: false
  vars:
    nothing:
  tasks:
    - name: A file
      copy: { dest: out/motd, content: "welcome\n", mode: "0644" }
    - name: Stat with get_md5
      stat: { path: "{{ item.path }}", get_md5: "{{ item.md5 }}" }
      loop: [{ path: out/motd, md5: true }, { path: out/motd, md5: false }, { path: out, md5: true }]
      register: looks
      ignore_errors: true
    - name: The sums
      debug:
        msg: "{{ looks.results | map(attribute='stat.md5', default='none') | list }}"

    - name: Null for text with a default
      wait_for: { path: out/motd, host: "{{ nothing }}" }
      ignore_errors: true
    - name: Null for a path
      file: { path: null, state: absent }
      ignore_errors: true
    - name: Null left out
      wait_for: { path: out/motd, host: "{{ nothing | default(omit, true) }}" }
    - name: Null for a template's encoding
      template: { src: plain.j2, dest: out/plain, mode: "0644", output_encoding: null }
    - name: Null in a role's arguments
      validate_argument_spec:
        argument_spec: { value: "{{ item.spec }}" }
        provided_arguments: { value: "{{ item.value }}" }
      loop:
        - { value: null, spec: { type: str } }
        - { value: null, spec: { type: str, default: a } }
        - { value: null, spec: { type: path, required: true } }
        - { value: null, spec: { type: int, default: 1 } }
        - { value: null, spec: { type: raw, required: true } }
        - { value: [null], spec: { type: list, elements: str } }
      ignore_errors: true

    - name: A job that is left
      command: "true"
      async: 60
      poll: 0
      register: left
    - name: A job that is awaited
      command: "true"
      async: 60
      poll: 1
      register: awaited
    - name: A module that is awaited
      ping:
      async: 60
      poll: 1
      register: pinged
    - name: A job that is not there
      async_status: { jid: j0.0 }
      register: lost
      ignore_errors: true
    - name: Their flags
      debug:
        msg: "started={{ item.started }} finished={{ item.finished }} test={{ item is finished }}"
      loop: "{{ [left, awaited, pinged, lost] }}"
      loop_control: { label: job }
