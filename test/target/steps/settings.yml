- cron: { name: backup, job: /bin/true, hour: 2, minute: "*/5" }
  check_mode: true
- cron: { name: backup, job: /bin/true, hour: 2, minute: "*/5" }
- cron: { name: backup, job: /bin/true, hour: 2, minute: "*/5" }
- cron: { name: boot, job: "echo 'up'", special_time: reboot }
- cron: { name: backup, job: /bin/true, disabled: true, backup: true }
- cron: { name: MAILTO, env: true, job: root }
- cron: { name: MAILTO, env: true, job: root }
- cron: { name: SHELL, env: true, value: /bin/sh, insertafter: MAILTO }
- cron: { name: bad, job: /bin/true, hour: 99 }
- command: crontab -l
- cron: { name: MAILTO, env: true, state: absent }
- cron: { name: boot, state: absent }
- cron: { name: boot, state: absent }
- cron: { name: own, user: deploy, job: /bin/true }
- cron: { name: own, user: deploy, state: absent }
- cron: { name: filed, cron_file: sample, job: /bin/true }
- cron: { name: filed, cron_file: sample, user: root, job: /bin/true }
- cron: { name: filed, cron_file: sample, user: root, job: /bin/true }
- shell: crontab -l; crontab -l -u deploy; cat /etc/cron.d/sample; stat -c %a /etc/cron.d/sample
- cron: { name: filed, cron_file: sample, state: absent }
- cron: { name: MAILTO, env: true, job: root, cron_file: emptied, user: root }
- cron: { name: MAILTO, env: true, cron_file: emptied, state: absent }
- shell: printf '\043 unended' >/etc/cron.d/unended
- cron: { name: none, cron_file: unended, state: absent }
- command: ls /etc/cron.d
- name: The target may not write to the kernel that it shares, so a stand-in keeps the values in files
  copy:
    dest: /usr/sbin/sysctl
    mode: "0755"
    content: |
      #!/bin/sh
      store() { case $1 in net.ipv4.*) echo "${1#*=}" | tr ' ' '\t' >"/run/${1%%=*}";; *) [ -n "$quiet" ] || { echo "sysctl: cannot stat ${1%%=*}" >&2; exit 1; };; esac; }
      for word; do case $word in -e) quiet=y;; -[nwp]) action=$word;; --) ;; *) subject=$word;; esac; done
      case $action in
      -n) cat "/run/$subject" 2>/dev/null || case $subject in net.ipv4.*) echo 0;; esac;;
      -w) store "$subject";;
      -p) grep '^[a-z]' "$subject" | while read -r line; do store "$line"; done;;
      esac
- sysctl: { name: net.ipv4.ip_forward, value: 1 }
  check_mode: true
- sysctl: { name: net.ipv4.ip_forward, value: 1 }
- sysctl: { name: net.ipv4.ip_forward, value: true, sysctl_set: true }
- command: /sbin/sysctl -w net.ipv4.ip_forward=0
- sysctl: { name: net.ipv4.ip_forward, value: "1", reload: false }
- sysctl: { name: net.ipv4.ip_forward, value: "1" }
- ansible.posix.sysctl:
    {
      name: net.ipv4.ip_local_port_range,
      value: 2000 60000,
      sysctl_file: /etc/sysctl.d/own.conf,
      sysctl_set: true,
      reload: false,
    }
- ansible.posix.sysctl:
    { name: net.ipv4.ip_local_port_range, value: 2000 60000, sysctl_file: /etc/sysctl.d/own.conf, sysctl_set: true }
- sysctl: { name: net.nothing, value: 1, sysctl_file: /etc/sysctl.d/own.conf, ignoreerrors: true }
- sysctl: { name: net.other, value: 1, sysctl_file: /etc/sysctl.d/bad.conf }
- sysctl: { name: net.nothing, state: absent, sysctl_file: /etc/sysctl.d/own.conf }
- sysctl: { name: net.nothing, state: absent, sysctl_file: /etc/sysctl.d/own.conf }
- shell: md5sum /etc/sysctl.conf; tail /etc/sysctl.d/*[nd].conf; tail /run/net.*
- hostname: { name: target }
- hostname: { name: localhost }
  check_mode: true
- hostname: { name: localhost }
- hostname: { name: localhost }
- shell: uname -n; cat /etc/hostname
- hostname: { name: no_such_name }
- hostname: { name: localhost }
- hostname: { name: named, use: debian }
- hostname: { name: localhost, use: debian }
- shell: mv /run/systemd/system /run/systemd/hidden
- hostname: { name: filed }
- hostname: { name: filed }
- shell: mv /run/systemd/hidden /run/systemd/system; uname -n; cat /etc/hostname; echo localhost >/etc/hostname
