- name: Folders with links, modes and owners
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  tasks:
    - name: Make a source and places to copy to
      shell: |
        mkdir -p src/sub/deep src/empty other kept/sub
        echo one > src/one; echo two > src/sub/deep/two; echo far > other/far
        chmod 750 src/one src/sub; ln -s one src/to-one; ln -s ../other src/to-other
        echo old > kept/one; chmod 600 kept/one; chmod 711 kept/sub
      args: {chdir: "{{ out }}"}
    - name: Copy each way twice
      copy: "{{ item.0 }}"
      loop: "{{ ways | product([1, 2]) }}"
      loop_control: {label: "{{ item.0.dest | basename }} {{ item.1 }}"}
      vars:
        ways:
          - {src: "{{ out }}/src/", dest: "{{ out }}/followed"}
          - {src: "{{ out }}/src/", dest: "{{ out }}/linked", local_follow: false}
          - {src: "{{ out }}/src", dest: "{{ out }}/a/b/preserved", mode: preserve, directory_mode: "0700"}
          - {src: "{{ out }}/src/", dest: "{{ out }}/kept", directory_mode: "0700"}
          - {src: "{{ out }}/src/", dest: "{{ out }}/symbolic", mode: "g+w"}
          - {src: "{{ out }}/src/", dest: "{{ out }}/remote", remote_src: true}
          - {src: "{{ out }}/src/", dest: "{{ out }}/remote-followed", remote_src: true, local_follow: true}
          - {src: "{{ out }}/src/sub/", dest: "{{ out }}/remote-mode", remote_src: true, mode: "0770"}
          - {src: "{{ out }}/src/one", dest: "{{ out }}/new/folder/", directory_mode: "0710"}
