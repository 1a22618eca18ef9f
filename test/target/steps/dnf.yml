- apt: { name: [dnf, rpm, createrepo-c], install_recommends: false }
- shell: |
    mkdir -p /srv/rpms /etc/yum.repos.d /etc/dnf/vars; cd /srv/rpms; echo 1 >/etc/dnf/vars/releasever
    for each in one-1.0 one-2.0 two-1.0; do
      printf 'Name: %s\nVersion: %s\nRelease: 1\nSummary: s\nLicense: MIT\nBuildArch: noarch\nProvides: %s-virtual\n%%description\n%%files\n' ${each%-*} ${each#*-} ${each%-*} >spec
      rpmbuild --quiet -bb -D '_rpmdir /srv/rpms' spec
    done
    createrepo_c -q .; printf '[own]\nname=own\nbaseurl=file:///srv/rpms\ngpgcheck=0\n' >/etc/yum.repos.d/own.repo
- dnf: { name: one-1.0, use_backend: dnf4 }
  check_mode: true
- dnf: { name: one-1.0, use_backend: dnf4 }
- dnf: { name: [one, one-virtual], use_backend: dnf4 }
- dnf: { name: "*", state: latest, exclude: one, use_backend: dnf4 }
- dnf: { name: [one, two], state: latest, use_backend: dnf4 }
  check_mode: true
- dnf: { name: "one,two", state: latest, use_backend: dnf4 }
- yum: { name: [one, two], state: latest, use_backend: dnf4 }
- dnf: { name: one-1.0, allow_downgrade: true, use_backend: dnf4 }
- dnf: { name: "one >= 2.0", use_backend: dnf4 }
- dnf: { name: nothing, use_backend: dnf4 }
- dnf: { name: nothing, state: absent, use_backend: dnf4 }
- dnf: { name: "tw*", state: removed, use_backend: dnf4 }
- dnf: { name: two, disablerepo: own, use_backend: dnf4 }
- dnf: { name: /srv/rpms/noarch/two-1.0-1.noarch.rpm, use_backend: dnf4 }
- dnf: { name: /srv/rpms/noarch/two-1.0-1.noarch.rpm, disable_gpg_check: true, use_backend: dnf4 }
- dnf: { name: /srv/rpms/noarch/two-1.0-1.noarch.rpm, disable_gpg_check: true, use_backend: dnf4 }
- dnf: { update_cache: true, use_backend: dnf4 }
- dnf: { autoremove: true, use_backend: dnf4 }
- package_facts: { manager: rpm }
