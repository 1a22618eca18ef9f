- hosts: localhost
  gather_facts: false
  tasks:
    - name: interpolation and continued values
      debug:
        msg: >-
          {{ query('ini', 'k', 'k2', 'M', 'e', 'zz', section='a', file='a.ini') }}

    - name: without interpolation
      debug:
        msg: >-
          {{ query('ini', 'K2', section='a', file='a.ini', interpolation=false) }}

    - name: options in the term
      debug:
        msg: >-
          {{ [query('ini', 'k.* section=a file=a.ini re=True'), query('ini', 'zz section=a file=a.ini default=a b')] }}

    - name: keys without values and with case
      debug:
        msg: >-
          {{ query('ini', 'flag', 'a', 'a b', section='s', file='b.ini', allow_no_value=true, case_sensitive=true) }}

    - name: a bare percent sign (fails)
      debug:
        msg: >-
          {{ query('ini', 'p', section='s', file='b.ini', allow_none=true, case_sensitive=true) }}
      ignore_errors: true

    - name: keys that differ only in case (fails)
      debug:
        msg: >-
          {{ query('ini', 'a', section='s', file='b.ini', allow_no_value=true) }}
      ignore_errors: true

    - name: quoted fields
      debug:
        msg: >-
          {{ query('csvfile', 'a', 'b', 'k e y', 'c "d"', file='a.csv', delimiter=',') }}

    - name: columns and defaults
      debug:
        msg: >-
          {{ [query('csvfile', 'a', file='a.csv', delimiter=',', col='-1'), query('csvfile', 'zz file=a.csv delimiter=, default=x')] }}

    - name: a row that is too short (fails)
      debug:
        msg: >-
          {{ query('csvfile', 'short', file='a.csv', delimiter=',') }}
      ignore_errors: true

    - name: settings
      debug:
        msg: >-
          {{ [query('config', 'DEFAULT_HASH_BEHAVIOUR', 'DEFAULT_BECOME', 'TAGS_RUN'), lookup('config', 'DEFAULT_GATHERING', show_origin=true), lookup('config', 'remote_tmp', plugin_type='shell', plugin_name='sh')] }}

    - name: a file URL
      debug:
        msg: >-
          {{ query('url', 'file://' ~ playbook_dir ~ '/b.ini') }}

    - name: flattened
      debug:
        msg: >-
          {{ query('community.general.flattened', [1, [2, [3]]], 4) }}
