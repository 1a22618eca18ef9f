- name: what unarchive and assemble leave alone
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
    work: "{{ playbook_dir }}/work"
  tasks:
    - name: Prepare
      shell: |
        umask 022; mkdir -p {{ work }}/a/b implied dotted newer skipped again; cd {{ work }}
        echo packed > a/b/f; touch -t 202001020304 a/b/f
        tar cf plain.tar a/b/f; tar cf dotted.tar ./a/b/f; tar cf flat.tar -C a/b f
        cd {{ out }}; echo mine > newer/f; echo mine > skipped/f; cp -p {{ work }}/a/b/f again/f; chmod 600 */f
        mkdir -p implied/a/b dotted/a/b
        printf '1\n2\n' > whole; ln -s whole pointer; echo old > behind; ln -s behind followed; echo mine > kept
      args:
        chdir: "{{ out }}"
    - name: Only members and the first part of their paths get the mode
      unarchive: {src: "{{ work }}/{{ item.0 }}.tar", dest: "{{ out }}/{{ item.1 }}", mode: "0750", remote_src: true}
      loop: [[plain, implied], [dotted, dotted]]
    - name: A newer file keeps its mode
      unarchive: {src: "{{ work }}/flat.tar", dest: "{{ out }}/newer", keep_newer: true, mode: go-w, remote_src: true}
      changed_when: false
    - name: A skipped file gets the task's mode
      unarchive: {src: "{{ work }}/flat.tar", dest: "{{ out }}/skipped", extra_opts: [--skip-old-files], mode: "0640", remote_src: true}
    - name: A symbolic mode starts from that of an unchanged file
      unarchive: {src: "{{ work }}/flat.tar", dest: "{{ out }}/again", mode: go-w, remote_src: true}
    - name: Nothing is left to unpack
      unarchive: {src: "{{ work }}/flat.tar", dest: "{{ out }}", exclude: [f], remote_src: true}
      ignore_errors: true
    - name: creates comes before the check of the options
      unarchive: {src: "{{ work }}/flat.tar", dest: "{{ out }}", include: [f], exclude: [g], creates: "{{ out }}/whole"}
    - name: A link to the right content stays
      assemble: {src: "{{ playbook_dir }}/files/parts", dest: "{{ out }}/pointer"}
    - name: validate needs its placeholder also where nothing is to do
      assemble: {src: "{{ playbook_dir }}/files/parts", dest: "{{ out }}/whole", validate: "true"}
      ignore_errors: true
    - name: Fragments of the project take follow, and a line end after any delimiter
      assemble: {src: parts, dest: "{{ out }}/followed", remote_src: false, follow: true, delimiter: "--\n"}
    - name: And force
      assemble: {src: parts, dest: "{{ out }}/kept", remote_src: false, force: false}
    - name: The escapes of a delimiter are those of bytes
      assemble: {src: "{{ playbook_dir }}/files/parts", dest: "{{ out }}/escaped", delimiter: '\xc3\xa9 \u00e9'}
    - name: Look
      stat: {path: "{{ out }}/{{ item }}"}
      loop: [implied, implied/a, implied/a/b, dotted, dotted/a, newer/f, skipped/f, again/f]
      register: looked
    - debug:
        msg: "{{ looked.results | map(attribute='stat.mode') | list }}"
