- hosts: localhost
  gather_facts: false
  tasks:
    - name: Check mode skips these before it reads their arguments
      check_mode: true
      block:
        - fetch: {dest: out/}
        - uri: {method: GET}
        - uri: {url: "file:///none", timeout: soon}

    - file: {path: out, state: directory, mode: "0755"}
    - copy: {dest: out/real, content: "old\n", mode: "0644"}
    - file: {path: out/link, src: real, state: link}
    - name: A switch that is neither true nor false counts as false
      block:
        - template: {src: conf.j2, dest: out/link, follow: perhaps, mode: "0644"}
        - template: {src: conf.j2, dest: out/untrimmed, trim_blocks: perhaps, lstrip_blocks: perhaps, mode: "0644"}
        - template: {src: conf.j2, dest: out/unset, trim_blocks: null, mode: "0644"}
        - fetch: {src: "{{ playbook_dir }}/out/none", dest: out/, flat: true, fail_on_missing: perhaps}

    - command: tar -czf pack.tgz -C templates conf.j2
    - {unarchive: {src: pack.tgz, dest: "{{ playbook_dir }}/out"}, check_mode: true, register: foreseen}
    - unarchive: {src: pack.tgz, dest: "{{ playbook_dir }}/out", mode: "0644", exclude: [other/], extra_opts: [--no-same-owner]}
      register: unpacked
    - debug:
        msg:
          - "{{ foreseen.msg }}"
          - "{{ unpacked.extract_results.cmd[0] is match('/.*tar$') }}"
          - "{{ unpacked.extract_results.cmd[4:-1] }}"

    - name: A module repeats its arguments with their declared types
      find: {paths: "{{ item }}", recurse: "yes", depth: "2", contains: 7}
      loop: [templates]
      register: found
    - debug: {msg: "{{ ['paths', 'recurse', 'depth', 'contains'] | map('extract', found.results[0].invocation.module_args) }}"}
