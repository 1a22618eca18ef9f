ntp_enabled: false
ntp_servers: "{{ range(2) | map('string') | map('regex_replace', '$', '.time.invalid') | list }}"
