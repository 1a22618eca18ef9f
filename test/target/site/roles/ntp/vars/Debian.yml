__ntp_daemon: ntpsec
ntp_config_file: /etc/ntpsec/ntp.conf
