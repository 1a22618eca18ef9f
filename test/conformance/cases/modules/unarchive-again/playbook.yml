- name: Unpacking over what is there
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  tasks:
    - name: Prepare
      shell: |
        mkdir -p app/doc app/locked plain/app only newer/app dot zip; chmod 700 plain/app
        echo a > app/a; echo b > app/doc/b; echo c > app/locked/c; ln app/a app/twin
        touch -t 200101010000 app/a app/doc/b
        tar -cJf app.txz app; tar -cf files.tar app/a app/doc/b; tar -C app -cf dot.tar .
        echo mine > newer/app/a; rm -r app; cp ../files/pkg.zip .
      args: {chdir: "{{ out }}"}
    - name: Unpack each way twice
      unarchive: "{{ item.0 | combine({'remote_src': true, 'list_files': true}) }}"
      loop: "{{ ways | product([1, 2]) }}"
      loop_control: {label: "{{ item.0.dest | basename }} {{ item.1 }}"}
      register: unpacked
      vars:
        ways:
          - {src: "{{ out }}/files.tar", dest: "{{ out }}/plain"}
          - {src: "{{ out }}/app.txz", dest: "{{ out }}/only", include: [app/doc]}
          - {src: "{{ out }}/dot.tar", dest: "{{ out }}/dot", mode: "g+w"}
          - {src: "{{ out }}/pkg.zip", dest: "{{ out }}/zip", exclude: [pkg/a]}
    - name: Keep what is newer
      unarchive: {src: "{{ out }}/files.tar", dest: "{{ out }}/newer", remote_src: true, keep_newer: true}
    - name: Show
      debug: {msg: "{{ [item.handler, item.files | sort] }}"}
      loop: "{{ unpacked.results[::2] }}"
      loop_control: {label: "{{ item.dest | basename }}"}
    - {name: Tidy, command: {cmd: rm app.txz files.tar dot.tar pkg.zip, chdir: "{{ out }}"}}
