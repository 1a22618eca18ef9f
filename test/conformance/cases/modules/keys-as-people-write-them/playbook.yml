- hosts: web1
  gather_facts: false
  vars:
    key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl
    me: "{{ lookup('pipe', 'id -un') }}"
  tasks:
    - file: {path: out, state: directory}
    - copy: {dest: out/one.pub, content: "{{ key }} from a file\n", mode: "0644"}
    - name: Each form of a file's address
      authorized_key: {user: "{{ me }}", path: out/filed, manage_dir: false, key: "{{ item }}{{ playbook_dir }}/out/one.pub"}
      loop: ["file:", "file://", "file://localhost"]
    - name: Options with a space are written once
      authorized_key: {user: "{{ me }}", path: out/spaced, manage_dir: false, key: '{{ key }} laptop \#2', key_options: "no-pty, restrict"}
      loop: [first, again]
    - name: A scan's line for the address comes along
      known_hosts: {path: out/known, name: web.example.test, key: "web.example.test {{ key }}\n192.0.2.7 {{ key }}\n"}
      loop: [first, again]
