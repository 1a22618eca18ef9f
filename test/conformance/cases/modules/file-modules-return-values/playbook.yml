- name: The names of the return values
  hosts: web1
  gather_facts: false
  vars:
    out: "{{ playbook_dir }}/out"
  tasks:
    - {name: copy, copy: {dest: "{{ out }}/f", content: "a\n"}, register: copied}
    - {name: copy again, copy: {dest: "{{ out }}/f", content: "a\n"}, register: same}
    - {name: stat, stat: {path: "{{ out }}/f"}, register: looked}
    - {name: stat below a file, stat: {path: "{{ out }}/f/g"}, register: below, ignore_errors: true}
    - {name: find, find: {paths: "{{ out }}"}, register: found}
    - {name: fetch, fetch: {src: "{{ out }}/f", dest: "{{ out }}/g", flat: true}, register: fetched}
    - {name: fetch again, fetch: {src: "{{ out }}/f", dest: "{{ out }}/g", flat: true}, register: refetched}
    - {name: replace, replace: {path: "{{ out }}/f", regexp: a, replace: b}, register: replaced}
    - {name: assemble, assemble: {src: "{{ out }}", dest: "{{ out }}/all", regexp: ^., delimiter: '\n--'}, register: assembled}
    - {name: file, file: {path: "{{ out }}/f"}, register: filed}
    - name: Show them
      debug:
        msg: "{{ item.value | reject('in', ['diff', 'path']) | sort }}"
      loop: "{{ results | dict2items }}"
      loop_control: {label: "{{ item.key }}"}
      vars:
        results:
          copied: "{{ copied }}"
          same: "{{ same }}"
          stat: "{{ looked.stat }}"
          found: "{{ found }}"
          entry: "{{ found.files[0] }}"
          fetched: "{{ fetched }}"
          refetched: "{{ refetched }}"
          replaced: "{{ replaced }}"
          assembled: "{{ assembled }}"
          filed: "{{ filed }}"
