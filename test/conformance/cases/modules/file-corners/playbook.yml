- name: Corners of file
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  tasks:
    - name: Prepare
      shell: |
        mkdir -p dir full empty tree/sub far; touch f g full/x tree/sub/x far/y
        ln -s f to-f; ln -s dir to-dir; ln -s nowhere dangling; ln -s ../far tree/link; ln -s new-folder to-new
      args: {chdir: "{{ out }}"}
    - name: Apply
      file: "{{ item | combine({'path': out ~ '/' ~ item.path}) }}"
      loop:
        - {path: to-f}
        - {path: to-f, state: file}
        - {path: to-f, state: file, follow: false}
        - {path: to-f, state: link}
        - {path: to-f, state: link, src: f, mode: "0600"}
        - {path: to-f, state: touch, modification_time: preserve, access_time: preserve}
        - {path: to-dir, state: directory}
        - {path: to-dir, state: directory, follow: false}
        - {path: to-dir, mode: "0750"}
        - {path: to-new, state: directory}
        - {path: dangling, state: file}
        - {path: dangling, state: link, src: nowhere}
        - {path: dangling, state: link, src: nowhere, force: true}
        - {path: empty, state: link, src: f}
        - {path: empty, state: link, src: f, force: true}
        - {path: full, state: link, src: f, force: true}
        - {path: no/parent, state: link, src: /}
        - {path: dir, state: hard, src: "{{ out }}/g"}
        - {path: h, state: hard, src: g}
        - {path: g, state: file}
        - {path: g, state: hard}
        - {path: dir, state: touch}
        - {path: tree, state: directory, recurse: true, mode: "o="}
        - {path: tree, state: directory, recurse: true, mode: "o="}
        - {path: made/by/recurse, recurse: true, mode: "0700"}
        - {path: missing}
        - {path: f, src: g}
        - {path: f/below, state: absent}
        - {path: f, mode: "0o640"}
        - {path: f, mode: "ug=rw+x,o=g-w"}
        - {path: f, owner: "", setype: etc_t}
      loop_control: {label: "{{ item.path }} {{ item.state | default('') }}"}
      register: applied
      ignore_errors: true
    - name: Show what succeeded
      debug:
        msg: "{{ [item.state | default(''), item.mode | default(''), item.dest | default(item.path) | relpath(out)] }}"
      loop: "{{ applied.results | reject('failed') }}"
      loop_control: {label: "{{ item.item.path }}"}
