port: 80
unset: "{{ absent }}"
site: {name: shop, owner: "{{ absent }}"}
