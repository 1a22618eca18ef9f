- hosts: localhost
  gather_facts: false
  vars:
    nothing: null
  tasks:
    - name: An include is first sought beside the template
      debug:
        msg:
          - "{{ lookup('template', 'site/page.j2') }}"
    - name: None is the default of an option
      debug:
        msg:
          - "{{ lookup('file', 'note', rstrip=none) }}"
          - "{{ lookup('env', 'NO_SUCH_VARIABLE', default=none) }}"
          - "{{ lookup('template', 'site/page.j2', template_vars=none) }}"
    - name: Options of a term hold for the next
      debug:
        msg:
          - "{{ query('csvfile', 'web file=ports.csv delimiter=, col=2', 'db') }}"
          - "{{ query('ini', 'user section=db file=site.ini', 'port') }}"
    - name: Text with commas is a list
      debug:
        msg:
          - "{{ lookup('password', '/dev/null', seed='x', chars='digits, ab') }}"
          - "{{ lookup('first_found', {'files': 'absent, note', 'paths': 'nowhere, files'}) | basename }}"
    - name: Each further list flattens a row
      debug:
        msg:
          - "{{ query('nested', [[1, [2, [3, [4]]]]], ['a']) }}"
          - "{{ query('nested', ['a'], ['b'], [[1, [2, [3]]]]) }}"
    - name: A place beyond the last host matches nothing
      debug:
        msg:
          - "{{ query('inventory_hostnames', 'all[40]') }}"
          - "{{ query('inventory_hostnames') }}"
    - name: What is found
      debug:
        msg:
          - "{{ lookup('first_found', ['note', 'playbook.yml']) | basename }}"
          - "{{ lookup('first_found', ['templates/site/']) | basename }}"
    - name: A lone None
      ignore_errors: true
      debug:
        msg:
          - "{{ lookup('template', 'nothing.j2') }}"
    - name: Only in a loop does every version look in files
      debug:
        msg: "{{ query('first_found', ['note'], errors='ignore') | length }}"
    - name: Space around the text of a loop
      debug:
        msg: "{{ item }}"
      with_items: " {{ ['a', 'b'] }} "
