app_port: 80
app_next: "{{ app_port + 1 }}"
unset: "{{ absent }}"
faulty: "{{ 1 / 0 }}"
