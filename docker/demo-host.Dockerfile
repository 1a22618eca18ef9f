# A host to try playbooks on. It takes only the key that make-demo-keys has made, and has no Python.
FROM debian:bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends openssh-server \
  && rm -rf /var/lib/apt/lists/* /etc/ssh/ssh_host_* \
  && mkdir -p /run/sshd \
  && useradd --create-home --password '*' deploy
COPY --chmod=755 make-demo-keys /usr/local/bin/
CMD ["/usr/sbin/sshd", "-D", "-e", "-h", "/keys/host/key", \
  "-o", "AuthorizedKeysFile=/keys/host/authorized_keys", "-o", "PasswordAuthentication=no", "-o", "AllowUsers=deploy"]
