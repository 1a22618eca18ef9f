- shell: |
    echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/quick; export DEBIAN_FRONTEND=noninteractive
    mkdir -p /etc/docker
    echo '{"storage-driver": "vfs", "iptables": false, "ip-forward": false, "bridge": "none"}' >/etc/docker/daemon.json
    apt-get install -y --no-install-recommends docker.io docker-registry python3-requests >/dev/null 2>&1
    sed -i '/^auth:/,/^ *path:/d' /etc/docker/registry/config.yml; systemctl restart docker-registry docker
    tar -ch /bin/busybox $(ldd /bin/busybox | grep -o '/lib[^ ]*') 2>/dev/null | docker import - localhost:5000/box:1 >/dev/null
    docker push -q localhost:5000/box:1 >/dev/null && docker rmi localhost:5000/box:1 >/dev/null
- community.docker.docker_image_pull: { name: "localhost:5000/box:1" }
  check_mode: true
- community.docker.docker_image_pull: { name: "localhost:5000/box:1" }
- community.docker.docker_image_pull: { name: "localhost:5000/box:1" }
- community.docker.docker_network: { name: shop, ipam_config: [subnet: 198.51.100.0/24] }
  check_mode: true
- community.docker.docker_network: { name: shop, ipam_config: [subnet: 198.51.100.0/24] }
- community.docker.docker_network: { name: shop, ipam_config: [subnet: 198.51.100.0/24] }
# The target cannot make cgroups, so containers are made and never started.
- community.docker.docker_container:
    {
      name: web,
      image: "localhost:5000/box:1",
      command: /bin/busybox sleep 999,
      network_mode: none,
      env: { A: "1" },
      state: present,
    }
  check_mode: true
- community.docker.docker_container:
    {
      name: web,
      image: "localhost:5000/box:1",
      command: /bin/busybox sleep 999,
      network_mode: none,
      env: { A: "1" },
      state: present,
    }
- community.docker.docker_container:
    {
      name: web,
      image: "localhost:5000/box:1",
      command: /bin/busybox sleep 999,
      network_mode: none,
      env: { A: "1" },
      state: present,
    }
- community.docker.docker_container:
    {
      name: web,
      image: "localhost:5000/box:1",
      command: /bin/busybox sleep 999,
      network_mode: none,
      env: { A: "2" },
      state: present,
    }
- shell: docker inspect -f '{% raw %}{{.State.Status}} {{.Config.Env}}{% endraw %}' web
- community.docker.docker_container: { name: web, state: absent }
- community.docker.docker_network: { name: shop, state: absent }
