- hosts: web1
  gather_facts: false
  tasks:
    - shell: mkdir -p out/parts out/opened; cd out; printf open >unended; touch empty; echo one >parts/1
    - blockinfile: {path: out/unended, state: absent}
    - blockinfile: {path: out/unended, block: shut, marker_begin: 'from\there'}
    - lineinfile: {path: out/empty, regexp: '(', line: a}
      ignore_errors: true
    - name: A faulty pattern does not matter without its section
      replace: {path: out/unended, regexp: '(', after: nowhere}
    - assemble: {src: out/parts, dest: out/whole, validate: cat %s}
      register: whole
    - debug: {var: whole.validation}
    - name: A zip file behind a script
      command:
        argv:
          - python3
          - -c
          - |
            import zipfile
            open('out/app.jar', 'w').write('#!/bin/sh\nexit\n')
            with zipfile.ZipFile('out/app.jar', 'a') as jar: jar.write('out/whole', 'inner')
    - unarchive: {src: "file://{{ playbook_dir }}/out/app.jar", dest: "{{ playbook_dir }}/out/opened", remote_src: true}
    - name: What keep_newer keeps of a zip file gets no mode
      block:
        - shell: echo mine >out/opened/inner; touch -t 203701010000 out/opened/inner
        - unarchive: {src: out/app.jar, dest: "{{ playbook_dir }}/out/opened", remote_src: true, keep_newer: true, mode: '0600'}
    - name: A value needs an option
      ini_file: {path: out/settings, value: loose}
      ignore_errors: true
    - file: {path: out/app.jar, state: absent}
