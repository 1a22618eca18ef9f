- name: git touches submodules only where one is not at its commit
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  environment:
    HOME: "{{ out }}"
    GIT_CONFIG_GLOBAL: /dev/null
    GIT_CONFIG_NOSYSTEM: "1"
    GIT_ALLOW_PROTOCOL: file
    GIT_AUTHOR_NAME: author
    GIT_AUTHOR_EMAIL: author@example.org
    GIT_COMMITTER_NAME: author
    GIT_COMMITTER_EMAIL: author@example.org
  module_defaults:
    git: {repo: "{{ out }}/up", dest: "{{ out }}/copy", version: main}
    shell: {chdir: "{{ out }}"}
  tasks:
    - name: Prepare
      shell: |
        set -e
        git init -qb main part; echo theirs > part/text; git -C part add .; git -C part commit -qm one
        git init -qb main up; git -C up submodule -q add ../part part; git -C up commit -qm one
    - name: Clone by a path from the home
      git: {repo: "~/up", depth: 1}
      register: cloned
    - name: Another spelling of the path is the same remote
      git: {repo: "{{ out }}/part/../up"}
      register: again
    - name: Name the remote by its plain path
      shell: git -C copy remote set-url origin "$PWD/up"
    - name: That is another address
      git:
    - name: A remote that the copy lacks is not made
      git: {remote: second}
      ignore_errors: true
    - name: Edit within the submodule
      shell: echo mine > copy/part/text
    - name: force leaves that edit
      git: {force: true}
    - name: Keep it, and move the submodule on
      shell: |
        set -e
        cp copy/part/text kept; git -C copy remote > remotes
        echo newer > part/text; git -C part commit -qam two; git -C up/part pull -q; git -C up commit -qam two
    - name: Now force drops it
      git: {force: true}
      register: moved
    - debug:
        msg: "{{ [cloned, again, moved] | map(attribute='submodules_changed', default='no') | join(' ') }}"
    - name: Tidy
      shell: cp copy/part/text dropped; rm -rf part up copy
