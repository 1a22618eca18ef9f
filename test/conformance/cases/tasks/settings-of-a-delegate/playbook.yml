- hosts: web1
  gather_facts: false
  tasks:
    - delegate_to: db1
      block:
        - { command: 'true', async: 20, poll: 0, register: job }
        - { async_status: { jid: '{{ job.ansible_job_id }}' }, register: found, changed_when: false }
        - { scratch_json: {}, register: json }
        - { scratch_words: {}, register: words }
    - { stat: { path: '{{ words.folder }}' }, register: left }
    - debug:
        msg:
          jobs: '{{ [job.results_file, found.results_file] | map("dirname") | map("basename") | list }}'
          rooms: '{{ ["/room-of-db1/" in json.folder, "/room-of-db1/" in words.folder] }}'
          log: '{{ words.log }}'
          left: '{{ left.stat.exists }}'
