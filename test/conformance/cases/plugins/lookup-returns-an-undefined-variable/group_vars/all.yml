port: "{{ 80 }}"
unset: "{{ absent }}"
