security_sshd_service: ssh
security_packages: [fail2ban, python3-systemd, iptables, unattended-upgrades]
