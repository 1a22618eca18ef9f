- name: file, copy and fetch where options meet links and what is there
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  tasks:
    - name: Prepare
      shell: |
        umask 022; mkdir folder tree from to; echo old > original; echo x > folder/x; echo x > doomed; echo y > fetched
        echo same > from/f; echo same > to/f; chmod 600 to/f
        ln -s folder to-folder; ln -s ../original tree/pointer; ln -s nowhere dead; ln -s nowhere dead2; ln -s fetched latest
      args:
        chdir: "{{ out }}"
    - name: These are refused
      file:
        path: "{{ out }}/{{ item.path }}"
        state: "{{ item.state | default(omit) }}"
        src: "{{ item.src | default(omit) }}"
        recurse: "{{ item.recurse | default(omit) }}"
      loop:
        - {path: to-folder, recurse: true}
        - {path: to-folder, src: tree}
        - {path: to-folder, state: link, src: ""}
        - {path: dead, state: touch}
      ignore_errors: true
    - name: A touch that asks for nothing passes over such a link
      file: {path: "{{ out }}/dead", state: touch, access_time: preserve, modification_time: preserve}
    - name: Check mode sees that a folder is not empty
      file: {path: "{{ out }}/folder", src: "{{ out }}/original", state: link, force: true}
      check_mode: true
      ignore_errors: true
    - name: A removal reads no time
      file: {path: "{{ out }}/doomed", state: absent, modification_time: never}
    - name: Without force a link to a folder counts as the file
      copy: {src: nested/pointer, dest: "{{ out }}/to-folder", force: false}
    - name: A link that is followed to nothing does not
      copy: {src: nested/pointer, dest: "{{ out }}/dead2", force: false, follow: true}
    - name: The checksum of a source on the host counts also where nothing is to do
      copy: {src: "{{ out }}/from/f", dest: "{{ out }}/to/f", remote_src: true, checksum: abc}
      ignore_errors: true
    - name: Check mode misses the folder for a source on the host
      copy: {src: "{{ out }}/from/f", dest: "{{ out }}/missing/f", remote_src: true}
      check_mode: true
      ignore_errors: true
    - name: An equal file keeps its mode in a folder's copy on the host
      copy: {src: "{{ out }}/from/", dest: "{{ out }}/to", remote_src: true}
    - name: A folder with folders follows no link
      copy: {src: nested/, dest: "{{ out }}/tree", follow: true}
    - name: A refused file leaves only the folders above it, with their mode
      copy: {src: checked/, dest: "{{ out }}/checked", validate: grep -q good %s, directory_mode: "0700"}
      ignore_errors: true
    - name: A template takes null for content
      template: {src: files/nested/pointer, dest: "{{ out }}/rendered", content: null}
    - name: Fetch writes through a link
      fetch: {src: "{{ out }}/original", dest: "{{ out }}/latest", flat: true}
    - name: Look
      stat: {path: "{{ out }}/{{ item }}"}
      loop: [checked, checked/later, to/f]
      register: looked
    - debug:
        msg: "{{ looked.results | map(attribute='stat.mode', default='missing') | list }}"
