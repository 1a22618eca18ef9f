- shell: |
    echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/quick; export DEBIAN_FRONTEND=noninteractive
    apt-get install -y --no-install-recommends pacman-package-manager zypper rpm createrepo-c \
      selinux-policy-default python3-selinux python3-semanage policycoreutils-python-utils >/dev/null 2>&1
    mkdir -p /srv/arch /srv/suse /var/lib/pacman; cd /srv/arch
    for name in base part one; do
      printf 'pkgname = %s\npkgver = 1.0-1\narch = any\ngroup = all\n' $name >.PKGINFO; tar -czf $name-1.0-1-any.pkg.tar.gz .PKGINFO
    done
    mkdir one-1.0-1; printf '%%FILENAME%%\none-1.0-1-any.pkg.tar.gz\n\n%%NAME%%\none\n\n%%VERSION%%\n1.0-1\n\n%%GROUPS%%\nall\n\n%%ARCH%%\nany\n\n' >one-1.0-1/desc
    tar -czf own.db one-1.0-1
    printf '[options]\nSigLevel = Never\n[own]\nServer = file:///srv/arch\n' >/etc/pacman.conf
    # The module fails where one of its lists is empty.
    pacman -U --noconfirm base-* >/dev/null; pacman -U --noconfirm --asdeps part-* >/dev/null
    cd /srv/suse; printf 'Name: one\nVersion: 1.0\nRelease: 1\nSummary: s\nLicense: MIT\nBuildArch: noarch\n%%description\n%%files\n' >spec
    rpmbuild --quiet -bb -D "_rpmdir $PWD" spec; createrepo_c -q .; zypper -q addrepo -G file:///srv/suse own
- community.general.pacman: { update_cache: true }
- community.general.pacman: { name: one }
  check_mode: true
- community.general.pacman: { name: one }
- community.general.pacman: { name: one, state: latest }
- community.general.pacman: { name: one, state: absent }
- community.general.zypper: { name: one, update_cache: true }
  check_mode: true
- community.general.zypper: { name: one, update_cache: true }
- community.general.zypper: { name: one }
- community.general.zypper: { name: one, state: absent }
  check_mode: true
# The kernel has no SELinux, so these change only its files and its store of policy.
- ansible.posix.selinux: { state: disabled }
  check_mode: true
- ansible.posix.selinux: { state: disabled }
- ansible.posix.selinux: { state: disabled }
- community.general.seport: { ports: 8765, proto: tcp, setype: http_port_t, ignore_selinux_state: true }
- community.general.seport: { ports: 8765, proto: tcp, setype: http_port_t, ignore_selinux_state: true }
- ansible.posix.seboolean:
    { name: httpd_can_network_connect, state: true, persistent: true, ignore_selinux_state: true }
  check_mode: true
- shell: grep ^SELINUX= /etc/selinux/config; grep -h 8765 /var/lib/selinux/default/active/ports.local
