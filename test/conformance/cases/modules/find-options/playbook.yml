- name: Less common options of find
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  tasks:
    - name: Prepare
      shell: |
        mkdir -p a/b/c .h far; echo text > a/one; touch a/b/two a/b/c/three .h/four far/five
        chmod 600 a/one; chmod 755 a/b/two; ln -s ../far a/link
      args: {chdir: "{{ out }}"}
    - name: Search
      find: "{{ {'paths': out, 'recurse': true} | combine(item) }}"
      loop:
        - {}
        - {follow: true}
        - {mode: "0600"}
        - {mode: "u=x", exact_mode: false}
        - {size: "-0"}
        - {size: "1", file_type: any}
        - {excludes: "t.*", use_regex: true}
        - {contains: "ex", read_whole_file: true}
        - {paths: "{{ out }}/a/link/,{{ out }}/a/one"}
        - {depth: 2}
      loop_control: {index_var: index, label: "{{ index }}"}
      register: found
    - name: Show
      debug:
        msg: "{{ [item.files | map(attribute='path') | map('relpath', out) | sort, item.msg, item.examined] }}"
      loop: "{{ found.results }}"
      loop_control: {label: "{{ item.index }}"}
    - {name: A limit, find: {paths: "{{ out }}", recurse: true, limit: 2}, register: few}
    - {name: Show its count, debug: {msg: "{{ [few.matched, few.msg] }}"}}
