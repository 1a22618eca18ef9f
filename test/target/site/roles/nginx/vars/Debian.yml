nginx_vhost_path: /etc/nginx/sites-enabled
nginx_user: www-data
