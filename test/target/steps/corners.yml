- user: { name: carl, append: true }
- user: { name: carl, password: "", comment: "Zoë Ångström", shell: "" }
- user: { name: carl, password: "", comment: "Zoë Ångström" }
- user: { name: carl, password: "!", expires: 0 }
- user: { name: carl, password: "!", expires: 0 }
- user: { name: carl, password: "*" }
- user: { name: carl, home: /home/carl/ }
- user: { name: carl, home: "~carl" }
- group: { name: dora }
- user: { name: dora, groups: [dora, users], shell: /bin/bash }
- user: { name: dora, groups: [dora, users], shell: /bin/bash }
- group: { name: emil, system: true }
- user: { name: emil, group: emil, groups: emil, system: true, home: /var/lib/emil }
- user: { name: emil, group: emil, groups: emil, system: true, home: /var/lib/emil }
- user: { name: "0", state: absent }
  check_mode: true
- shell: grep -E '^(carl|dora|emil|users):' /etc/passwd /etc/group; stat -c '%n %U %G %a' /var/lib/emil
- shell: printf '0 1 * * * /bin/old\nFOO = bar\n\n# A note\n\n' | crontab -u dora -
- cron: { name: old, user: dora, minute: 0, hour: 1, job: /bin/old }
- cron: { name: new, user: dora, job: "echo 100\\% ë" }
- cron: { name: new, user: dora, job: "echo 100\\% ë" }
- cron: { name: EMPTY, user: dora, env: true, job: "" }
- cron: { name: EMPTY, user: dora, env: true, job: "" }
- cron: { name: mine, user: deploy, job: /bin/true }
  become: false
- cron: { name: lost, user: nobody-here, job: /bin/true }
- shell: crontab -u dora -l; crontab -u deploy -l
- apt: { name: rsync }
  become: false
- apt: { name: cron }
  become: false
- service: { name: cron, state: restarted }
  become: false
- shell: systemd-run -q python3 -c 'import fcntl, time; lock = open("/var/lib/dpkg/lock-frontend", "w"); fcntl.lockf(lock, fcntl.LOCK_EX); time.sleep(20)'; sleep 1
- apt: { name: rsync, lock_timeout: 1 }
- apt: { name: rsync }
- apt: { name: libpopt0 }
- shell: apt-mark showauto libpopt0; apt-mark hold rsync
- apt: { name: rsync, state: absent }
- apt: { name: rsync, state: absent, allow_change_held_packages: true, purge: true }
- apt: { name: "cron-" }
- apt: { name: "cro." }
- apt: { name: "--version" }
- shell: printf '#!/bin/sh\nexit 0\n' >/usr/sbin/policy-rc.d; chmod 755 /usr/sbin/policy-rc.d
- apt: { name: redis-server, policy_rc_d: 101 }
- shell: cat /usr/sbin/policy-rc.d*; systemctl is-active redis-server; rm /usr/sbin/policy-rc.d
- package: { name: redis-server, state: absent, purge: true, autoremove: true }
  delegate_to: target
