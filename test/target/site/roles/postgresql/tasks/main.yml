- name: Load the variables of this release
  include_vars: "{{ ansible_facts.distribution }}-{{ ansible_facts.distribution_version.split('.')[0] }}.yml"

- name: Install PostgreSQL
  apt:
    name: "{{ postgresql_packages }}"
    install_recommends: no

- name: Tune it
  lineinfile:
    dest: "{{ postgresql_config_path }}/postgresql.conf"
    regexp: "^#?{{ item.key }}.+$"
    line: "{{ item.key }} = '{{ item.value }}'"
  loop: "{{ postgresql_settings | dict2items }}"
  notify: restart postgresql

- meta: flush_handlers

- name: Keep it running
  service: name=postgresql state=started enabled=yes

- name: Work as the database's owner
  become_user: postgres
  block:
    - name: List the databases
      command: psql -Atc "select datname from pg_database"
      register: databases
      changed_when: false
      check_mode: false

    - name: Create those that are missing
      shell: createuser {{ item.owner | quote }} && createdb -O {{ item.owner | quote }} {{ item.name | quote }}
      loop: "{{ postgresql_databases }}"
      when: item.name not in databases.stdout_lines

    - name: Dump them every night
      cron:
        name: dump {{ item.name }}
        hour: 3
        minute: "{{ 60 | random(seed=inventory_hostname) }}"
        job: pg_dump {{ item.name }} >~/{{ item.name }}.sql
      loop: "{{ postgresql_databases }}"
