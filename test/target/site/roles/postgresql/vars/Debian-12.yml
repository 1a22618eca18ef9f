postgresql_version: "15"
postgresql_config_path: /etc/postgresql/{{ postgresql_version }}/main
postgresql_packages: [postgresql, postgresql-contrib]
