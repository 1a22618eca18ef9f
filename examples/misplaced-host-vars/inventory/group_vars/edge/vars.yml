ansible_connection: local
