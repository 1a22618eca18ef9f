- name: Load the variables of this OS family
  include_vars: "{{ ansible_facts.os_family }}.yml"

- include_tasks: setup-{{ ansible_facts.os_family }}.yml

- name: Remove the default site
  file:
    path: "{{ nginx_vhost_path }}/default"
    state: absent
  notify: nginx changed

- name: Make the document roots
  file:
    path: "{{ item.root }}"
    state: directory
    owner: shop
    group: "{{ nginx_user }}"
    mode: "2750"
  with_items: "{{ nginx_vhosts }}"

- name: Add the sites
  template:
    src: vhost.j2
    dest: "{{ nginx_vhost_path }}/{{ item.server_name.split(' ')[0] }}.conf"
    mode: 0644
  with_items: "{{ nginx_vhosts }}"
  notify: nginx changed

- name: Clear old uploads every week
  cron:
    name: clear uploads
    cron_file: shop
    user: shop
    special_time: weekly
    job: find /srv/shop/uploads -mtime +30 -delete

- name: Keep nginx running
  service:
    name: nginx
    state: started
    enabled: true
