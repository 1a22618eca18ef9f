- copy:
    dest: /etc/systemd/system/sample.service
    content: "[Service]\nExecStart=/bin/sleep 1000\nExecReload=/bin/true\n[Install]\nWantedBy=multi-user.target\n"
- systemd: { daemon_reload: true }
- service: { name: sample, state: started, enabled: true }
  check_mode: true
- service: { name: sample, state: started, enabled: true }
- service: { name: sample, state: started, enabled: true, daemon_reload: true }
- systemd_service: { name: sample.service, state: restarted }
- systemd: { name: sample, state: reloaded }
- systemd: { name: sample, state: stopped, enabled: false }
- systemd: { name: sample, state: stopped, enabled: false }
- service: { name: sample, state: reloaded, sleep: 1 }
- systemd: { name: cron, masked: true }
- systemd: { name: cron, masked: true }
- systemd: { name: cron, masked: true, enabled: false, state: stopped }
- systemd: { name: cron, state: started }
- systemd: { name: cron, masked: false, enabled: true, state: started }
- systemd: { name: systemd-journald, enabled: true }
- systemd: { name: systemd-journald, enabled: false }
- systemd: { name: sshd, enabled: true }
- systemd: { name: getty@tty9, enabled: true }
- systemd: { name: nowhere, state: stopped }
- systemd: { name: nowhere, masked: true }
- service: { name: absent, enabled: false }
- service: { name: absent, state: started }
  check_mode: true
- systemd: { name: "cro*", state: started }
- systemd: { state: started }
- copy:
    dest: /etc/init.d/legacy
    mode: "0755"
    content: |
      #!/bin/sh
      ### BEGIN INIT INFO
      # Provides: legacy
      # Default-Start: 2 3 4 5
      # Default-Stop: 0 1 6
      ### END INIT INFO
      case $1 in start|restart) touch /run/legacy;; stop) rm -f /run/legacy;; status) [ -e /run/legacy ] && echo running || { echo stopped; exit 3; };; esac
- service: { name: legacy, use: sysvinit, state: started, enabled: true }
- service: { name: legacy, use: sysvinit, enabled: true }
- service: { name: legacy, use: sysvinit, state: stopped, enabled: false }
- service: { name: legacy, use: sysvinit, state: stopped, enabled: false }
- service: { name: legacy, state: started, enabled: true, daemon_reload: true }
- service: { name: legacy, state: started, enabled: true }
- systemd: { name: legacy, masked: true }
- systemd: { name: legacy, enabled: true }
- systemd: { name: legacy, enabled: false }
- systemd: { name: legacy, masked: false, enabled: true }
- service: { name: legacy, use: systemd, state: started }
  module_defaults: { systemd: { enabled: false } }
- service: { name: legacy, use: systemd }
  module_defaults: { systemd_service: { state: stopped } }
- package: { name: hello, use: apt }
  module_defaults: { apt: { state: absent } }
- systemd: { daemon_reload: true, scope: user }
  environment: { SYSTEMD_OFFLINE: "1" }
- shell: printf '[Service]\nType=simple\n' >/lib/systemd/system/faulty.service
- systemd: { name: faulty, masked: true }
- shell: ls /etc/systemd/system | grep -c faulty; rm /lib/systemd/system/faulty.service; systemctl daemon-reload
- copy:
    dest: /etc/init.d/terse
    mode: "0755"
    content: |
      #!/bin/sh
      case $1 in start|stop) echo $1 >>/run/terse;; status) echo "terse is dead but pid file exists";; *) exit 3;; esac
- shell: mv /run/systemd/system /run/systemd/hidden
- service: { name: terse, use: sysvinit, state: started }
- service: { name: terse, use: sysvinit, state: restarted }
- shell: mv /run/systemd/hidden /run/systemd/system; rm /etc/init.d/terse; cat /run/terse
- service_facts:
  no_log: true
- debug: { msg: "{{ ansible_facts.services }}" }
