ports: [80, 443]
site: {name: shop, owner: ann}
unset: "{{ absent }}"
faulty: "{{ 1 / 0 }}"
