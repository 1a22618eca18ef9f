- hosts: web1
  gather_facts: false
  vars: {site: "http://127.0.0.1:{{ port.stdout }}"}
  tasks:
    - shell: mkdir -p out; node server.js out/port >/dev/null 2>&1 & until [ -s out/port ]; do sleep 0.2; done; cat out/port; rm out/port
      register: port
    - uri: {url: "{{ site }}/", headers: {x-shop-KEY: a}, return_content: true}
      register: spelt
    - name: A body that nobody asks for is not read
      uri: {url: "{{ site }}/cut"}
    - uri: {url: "{{ site }}/gone", status_code: 410}
      register: gone
    - uri: {url: "{{ site }}/twice"}
      register: twice
    - uri: {url: "{{ site }}/drop", status_code: -1}
      register: dropped
    - debug: {msg: "{{ [spelt.content, gone.body, twice.json, dropped.msg] }}"}
    - copy:
        dest: out/netrc
        content: |
          # machine 127.0.0.1 login former password former
          machine 127.0.0.1 password "two words" user ann
    - name: A login from netrc, the task's own cookie, and a port that is exempt from the proxy
      uri: {url: "{{ site }}/door", headers: {Cookie: own=1}, return_content: true}
      environment: {NETRC: out/netrc, http_proxy: "{{ site }}", no_proxy: "shop.test, 127.0.0.1:{{ port.stdout }}"}
      register: known
    - debug: {var: known.content}
    - get_url: {url: "{{ site }}/{{ item }}", dest: out}
      loop: [named, "a^{b}.txt"]
    - copy: {dest: out/stale, content: old}
    - name: A wrong checksum goes past caches
      get_url: {url: "{{ site }}/cache", dest: out/stale, checksum: "sha1:{{ 'no-cache' | hash('sha1') }}"}
    - name: Check mode needs the folder
      get_url: {url: "{{ site }}/", dest: out/missing/file}
      check_mode: true
      ignore_errors: true
    - name: Check mode compares a local file
      get_url: {url: "file://{{ playbook_dir }}/out/stale", dest: out/stale}
      check_mode: true
    - name: A folder is no download
      get_url: {url: "file://{{ playbook_dir }}/out", dest: out/folder}
      ignore_errors: true
    - uri: {url: "{{ site }}/quit"}
