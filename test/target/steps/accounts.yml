- group: { name: staffers }
  check_mode: true
- group: { name: staffers }
- group: { name: staffers }
- group: { name: staffers, gid: 2500 }
- group: { name: daemons, system: true }
- group: { name: twin, gid: 2500 }
- group: { name: twin, gid: 2500, non_unique: true }
- group: { name: twin, state: absent }
- group: { name: twin, state: absent }
- user: { name: ann }
  check_mode: true
- user: { name: ann }
- user: { name: ann }
- user: { name: ann, shell: /bin/bash, comment: "Ann O'Nym", groups: "staffers,users" }
  check_mode: true
- user: { name: ann, shell: /bin/bash, comment: "Ann O'Nym", groups: "staffers,users" }
- user: { name: ann, shell: /bin/bash, comment: "Ann O'Nym", groups: [users, "2500"] }
- user: { name: ann, groups: daemons, append: true }
- user: { name: ann, groups: daemons, append: true }
- user: { name: ann, groups: ann }
- user: { name: ann, groups: ann }
- user: { name: ann, groups: "" }
- user: { name: ann, groups: [] }
- user: { name: ann, groups: nowhere }
- user: { name: ann, group: nowhere }
- user: { name: ann, password: "$1$salt$qJH7.N4xYta3aEG/dfqo/0" }
- user: { name: ann, password: "$1$salt$qJH7.N4xYta3aEG/dfqo/0" }
- user: { name: ann, password: "*", update_password: on_create }
- user: { name: ann, password_lock: true }
- user: { name: ann, password_lock: true, password: "$1$salt$qJH7.N4xYta3aEG/dfqo/0" }
- user: { name: ann, password: "$1$salt$qJH7.N4xYta3aEG/dfqo/0" }
- user: { name: ann, password_lock: false }
- user: { name: ann, password_lock: false }
- user: { name: ann, expires: 1900000000 }
- user: { name: ann, expires: 1900000001 }
- user: { name: ann, password_expire_max: 90, password_expire_min: 1 }
- user: { name: ann, password_expire_max: 90 }
- user: { name: ann, password_expire_account_disable: 7 }
- shell: getent shadow ann
- user: { name: ann, expires: -1 }
- user: { name: ann, expires: -1 }
- user: { name: ann, home: /srv/ann, move_home: true, uid: 2600, group: staffers }
- user: { name: ann, home: /srv/deep/ann }
- user: { name: ann, generate_ssh_key: true, ssh_key_type: ed25519 }
  check_mode: true
- user: { name: ann, generate_ssh_key: true, ssh_key_type: ed25519 }
- user: { name: ann, generate_ssh_key: true, ssh_key_type: ed25519 }
- user:
    { name: ann, generate_ssh_key: true, ssh_key_type: ed25519, ssh_key_file: locked, ssh_key_passphrase: open sesame }
- shell: ssh-keygen -y -P 'open sesame' -f /srv/deep/ann/locked | cut -d' ' -f1,3-; ! ssh-keygen -y -P '' -f /srv/deep/ann/locked 2>/dev/null
- user: { name: daemons, system: true, create_home: false, shell: /usr/sbin/nologin }
- user: { name: daemons, system: true, create_home: false, shell: /usr/sbin/nologin }
- user:
    {
      name: bob,
      uid: 2700,
      group: users,
      groups: [staffers],
      home: /opt/far/bob,
      password: "$1$salt$qJH7.N4xYta3aEG/dfqo/0",
      password_lock: true,
      expires: 1900000000,
    }
- user: { name: eve, uid: 2700 }
- shell: tail -n3 /etc/passwd /etc/shadow; tail -n4 /etc/group; grep ^users /etc/group; find /srv/ann /srv/deep /opt/far -printf '%p %u %g %m\n' | sort
- group: { name: staffers, state: absent }
- user: { name: bob, state: absent, remove: true }
  check_mode: true
- user: { name: bob, state: absent, remove: true }
- user: { name: bob, state: absent }
- getent: { database: passwd, key: ann }
- getent: { database: hosts, key: target }
- getent: { database: services, key: nothing, fail_key: false }
- user: { name: private, umask: "077" }
- command: stat -c %a /home/private
- user: { name: leaver }
- user: { name: leaver, password: "no:hash", state: absent }
- user: { name: keyless, password_expire_max: 9, generate_ssh_key: true, ssh_key_type: unknown }
- shell: getent shadow keyless | cut -d':' -f5
- user: { name: keyless, password_expire_max: 9, generate_ssh_key: true, ssh_key_type: ed25519, ssh_key_comment: k }
- shell: getent shadow keyless | cut -d':' -f5; userdel -r keyless
