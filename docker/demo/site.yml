- name: Release to one host, then to the rest
  hosts: web
  serial: [1, 100%]
  gather_facts: false
  vars:
    release: "1.0"
    site: ~/site
  tasks:
    - name: Make the folder
      file: { path: "{{ site }}", state: directory, mode: "0755" }

    - name: Confirm the release
      pause:
        prompt: Release {{ release }}?

    - name: Write the page
      copy:
        content: "Release {{ release }} on {{ inventory_hostname }}\n"
        dest: "{{ site }}/index.html"
        mode: "0644"
