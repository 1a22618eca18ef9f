- name: Set up a web and database server
  hosts: all
  become: true

  pre_tasks:
    - name: Refresh the package lists
      ansible.builtin.apt:
        update_cache: yes
        cache_valid_time: 86400
      when: ansible_facts.os_family == 'Debian'
      changed_when: false

  roles:
    - accounts
    - security
    - ntp
    - role: postgresql
      tags: [database]
    - nginx

  post_tasks:
    - name: See which services run
      ansible.builtin.service_facts:

    - name: See which packages are installed
      ansible.builtin.package_facts:

    - name: Check that the site is up
      ansible.builtin.assert:
        that:
          - ansible_facts.services['nginx.service'].state == 'running'
          - "'postgresql' in ansible_facts.packages"
