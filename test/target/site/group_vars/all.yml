accounts_users:
  - name: alice
    comment: Alice Example
    groups: [operators]
    password: "{{ 'wonderland' | password_hash('sha512', 'fixedsalt', rounds=5000) }}"
    keys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl alice@example.org
  - name: shop
    system: true
    home: /srv/shop
    shell: /usr/sbin/nologin
  - name: games
    state: absent

security_open_ports: [22, 80]

nginx_vhosts:
  - server_name: shop.example.org www.shop.example.org
    root: /srv/shop/public

postgresql_settings:
  max_connections: 50
  log_min_duration_statement: 250
postgresql_databases:
  - { name: shop, owner: shop }
