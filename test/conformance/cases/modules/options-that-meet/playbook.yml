- name: options that change what another one does
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
    key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIE6ejMHUglzp2R3IW/9cLl6jVwATirWCQOwBgj5xAspw
  tasks:
    - name: Prepare
      shell: |
        mkdir -p tree/full tree/short; chmod 755 tree tree/*; echo mine > tree/full/a
        echo shared > original; ln -s "$PWD/original" pointer; ln -s nowhere replaced
      args:
        chdir: "{{ out }}"
    - name: hash_host rewrites a key that is known in the other form
      known_hosts: {name: h.test, key: "h.test {{ key }}", hash_host: "{{ item }}", path: "{{ out }}/known_hosts"}
      loop: [false, true, true, false, false]
    - name: A hard link takes the place of a symbolic one without force
      file: {state: hard, src: "{{ out }}/original", path: "{{ out }}/replaced"}
    - name: A hard link to a symbolic one is made to its file
      file: {state: hard, src: "{{ out }}/pointer", path: "{{ out }}/followed"}
      loop: [first, again]
    - name: Without force, directory_mode reaches the folders that get no file
      copy: {src: tree/, dest: "{{ out }}/tree", force: false, directory_mode: "0700"}
    - name: It never reaches the top folder
      copy: {src: tree, dest: "{{ out }}", force: false, directory_mode: "0700"}
    - name: Look
      stat: {path: "{{ out }}/{{ item }}"}
      loop: [original, tree/full, tree/short]
      register: looked
    - debug:
        msg: "{{ looked.results[0].stat.nlink }} links, modes {{ looked.results[1:] | map(attribute='stat.mode') | join(' ') }}"
    - name: Tidy
      file: {path: "{{ out }}/pointer", state: absent}
