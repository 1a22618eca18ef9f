security_open_ports: [22]
security_sshd:
  PasswordAuthentication: "no"
  PermitRootLogin: "no"
  X11Forwarding: "no"
security_sysctl:
  net.ipv4.conf.all.accept_redirects: 0
  net.ipv4.tcp_syncookies: 1
