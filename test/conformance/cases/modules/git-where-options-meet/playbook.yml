# FETCH_HEAD, addresses that the host expands or a clone rewrites, and work that must not be overwritten.
- hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  environment:
    ORIGIN: "{{ out }}/origin"
  tasks:
    - shell: |
        set -e
        export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.test GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.test
        mkdir -p out && cd out && git init -q -b main origin && cd origin
        echo main > label && git add . && git commit -qm one
        git checkout -qb dev && echo theirs > note && git add . && git commit -qm two
        git checkout -q --detach main && echo review > label && git commit -qam three
        git update-ref refs/changes/1 HEAD && git checkout -q main
    - name: A review stays checked out
      git: {repo: "{{ out }}/origin", dest: "{{ out }}/review", refspec: refs/changes/1, version: FETCH_HEAD}
      loop: [first, again]
    - name: The address comes from the environment
      git: {repo: "file://$ORIGIN", dest: "{{ out }}/work"}
      loop: [first, again]
    - name: Only a fetch could tell where this is
      git: {repo: "{{ out }}/origin", dest: "{{ out }}/work", version: origin/main}
      check_mode: true
    - copy: {dest: out/work/note, content: "mine\n", mode: "0644"}
    - name: An untracked file bars the way to a new branch
      git: {repo: "{{ out }}/origin", dest: "{{ out }}/work", version: dev}
      ignore_errors: true
    - file: {path: out/work/inner/.git, state: directory}
    - name: An empty .git is no clone
      git: {repo: "{{ out }}/origin", dest: "{{ out }}/work/inner", version: dev, force: true}
      ignore_errors: true
    - shell: git -C out/work config "url.$ORIGIN.insteadOf" file:///nowhere && git -C out/work remote set-url origin file:///nowhere
    - name: The clone's own settings reach the remote
      git: {repo: "file:///nowhere", dest: "{{ out }}/work", executable: ""}
    - shell: cd out && cat review/label work/note > seen && rm -rf work review origin
