- name: Corners of authorized_key and known_hosts
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
    one: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGuGsnP/NPzhnWuATv9aP1dHraTqoi8dScAeUt23h1tL
    two: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINRzXjomXhbu4D9ZcYubXQMBnAfYtsUfkNo6Zm7sE6s1
  tasks:
    - {name: Who am I, command: id -un, register: me, changed_when: false}
    - name: Seed
      copy:
        dest: "{{ out }}/{{ item }}"
        content: "# note\nno-pty,from=\"a,b\" {{ one }} ann\n{{ two }} bob\n"
      loop: [order, bare, exclusive, comment]
    - name: Authorise
      ansible.posix.authorized_key: "{{ item | combine({'user': me.stdout, 'manage_dir': false, 'path': out ~ '/' ~ item.path}) }}"
      loop:
        - {path: order, key: "{{ one }} ann", key_options: 'from="a,b",no-pty'}
        - {path: bare, key: "{{ one }}"}
        - {path: bare, key: "{{ one }}"}
        - {path: exclusive, key: "{{ two }} bob", exclusive: true}
        - {path: comment, key: "{{ two }} bob", comment: two words}
      loop_control: {label: "{{ item.path }}"}
    - name: Know
      known_hosts: "{{ item | combine({'path': out ~ '/known'}) }}"
      loop:
        - {name: a.example, key: "a.example,10.0.0.1 {{ one }}"}
        - {name: 10.0.0.1, key: "10.0.0.1 {{ one }}"}
        - {name: a.example, key: "@cert-authority *.example {{ two }}"}
        - {name: h.test, key: "h.test {{ one }}", hash_host: true}
        - {name: h.test, key: "h.test {{ one }}", hash_host: true}
        - {name: h.test, key: "h.test {{ two }}", state: absent}
        - {name: h.test, key: "h.test {{ one }}", state: absent}
      loop_control: {label: "{{ item.name }}"}
    - {name: Tidy, file: {path: "{{ out }}/known.old", state: absent}, changed_when: false}
