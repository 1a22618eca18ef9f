- hosts: web1
  gather_facts: false
  vars: {site: "http://127.0.0.1:{{ port.stdout }}"}
  tasks:
    - shell: mkdir -p out; node server.js out/port >/dev/null 2>&1 & until [ -s out/port ]; do sleep 0.2; done; cat out/port; rm out/port
      register: port
    - name: An empty name is no login
      uri: {url: "{{ site }}/", user: '', force_basic_auth: true, headers: {Authorization: Bearer t}, return_content: true}
      register: nameless
    - name: A challenge is answered although the task has a header of its own
      uri: {url: "{{ site }}/locked", user: ann, password: tulip, headers: {Authorization: Bearer t}, return_content: true}
      register: challenged
    - uri: {url: "{{ site }}/", return_content: true}
      environment: {HTTP_PROXY: "{{ site }}", no_proxy: '', NO_PROXY: ''}
      register: upper
    - uri: {url: "{{ site }}/", return_content: true}
      environment: {ALL_PROXY: "{{ site }}", no_proxy: '', NO_PROXY: ''}
      register: all
    - uri: {url: "{{ site }}/", src: '', method: POST, return_content: true}
      register: sourceless
    - debug: {msg: "{{ [nameless, challenged, upper, all, sourceless] | map(attribute='content') }}"}
    - uri: {url: "{{ site }}/", removes: ''}
      register: unsent
    - debug: {msg: "{{ unsent.status is defined }}"}
    - uri: {url: "{{ site }}/{{ item }}", dest: out}
      loop: [shelf/jars/, two%20words.txt]
    - copy: {dest: out/kept, content: as before}
    - name: Without an answer nothing is saved
      uri: {url: "{{ site }}/drop", dest: out/kept, status_code: [200, -1]}
      failed_when: false
    - uri: {url: "{{ site }}/quit"}
