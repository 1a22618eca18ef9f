- apt: { name: [dnf, rpm, createrepo-c], install_recommends: false }
- shell: |
    mkdir -p /srv/rpms /srv/unsigned /etc/yum.repos.d /etc/dnf/vars; cd /srv/rpms; echo 1 >/etc/dnf/vars/releasever
    build() {
      printf 'Name: %s\nVersion: %s\nRelease: 1\nSummary: s\nLicense: MIT\nBuildArch: noarch\nProvides: %s-virtual\n%b\n%%description\n%%files\n' $1 $2 $1 "$3" >spec
      rpmbuild --quiet -bb -D "_rpmdir $PWD" spec
    }
    for each in one-1.0 one-2.0 two-1.0 three-1.0 three-2.0 three-3.0 tool-1.0 part-1.0 Mixed-1.0; do build ${each%-*} ${each#*-}; done
    build tool-minimal 1.0 'Provides: tool'; build whole 1.0 'Requires: part'; build broken 1.0 'Requires: nowhere'
    build rival 1.0 'Conflicts: two'
    createrepo_c -q .; printf '[own]\nname=own\nbaseurl=file:///srv/rpms\ngpgcheck=0\n' >/etc/yum.repos.d/own.repo
    cd /srv/unsigned; build unsigned 1.0; createrepo_c -q .
    printf '[plain]\nname=plain\nbaseurl=file:///srv/unsigned\nenabled=0\n' >/etc/yum.repos.d/plain.repo
    printf '[main]\ngpgcheck=0\n' >/etc/dnf/dnf.conf
- dnf: { name: one-1.0, use_backend: dnf4 }
  check_mode: true
- dnf: { name: one-1.0, use_backend: dnf4 }
- dnf: { name: [one, one-virtual], use_backend: dnf4 }
- dnf: { name: "*", state: latest, exclude: one, use_backend: dnf4 }
- dnf: { name: "on*", use_backend: dnf4 }
- dnf: { name: one-1.0, allow_downgrade: true, use_backend: dnf4 }
- dnf: { name: one-2.0, update_only: true, use_backend: dnf4 }
- dnf: { name: [one, two], update_only: true, use_backend: dnf4 }
- dnf: { name: one-1.0, allow_downgrade: true, use_backend: dnf4 }
- dnf: { name: [one, two], state: latest, use_backend: dnf4 }
  check_mode: true
- dnf: { name: [one, two], state: latest, update_only: true, use_backend: dnf4 }
- dnf: { name: "one,two", state: latest, use_backend: dnf4 }
- dnf: { name: [one, two], state: latest, use_backend: dnf4 }
- dnf: { name: one-1.0, use_backend: dnf4 }
- dnf: { name: one-1.0, state: latest, use_backend: dnf4 }
- dnf: { name: "one < 2.0", use_backend: dnf4 }
- dnf: { name: one-1.0, allow_downgrade: true, use_backend: dnf4 }
- dnf: { name: "one >= 1.0", use_backend: dnf4 }
- dnf: { name: "one >= 2.0", use_backend: dnf4 }
- dnf: { name: "one < 2.0", state: absent, use_backend: dnf4 }
- dnf: { name: nothing, use_backend: dnf4 }
- dnf: { name: nothing, state: latest, use_backend: dnf4 }
- dnf: { name: nothing, state: latest, update_only: true, use_backend: dnf4 }
- dnf: { name: nothing, update_only: true, use_backend: dnf4 }
- dnf: { name: [nothing, three-1.0], skip_broken: true, use_backend: dnf4 }
- dnf: { name: nothing, state: absent, use_backend: dnf4 }
- dnf: { name: "tw*", state: removed, use_backend: dnf4 }
- dnf: { name: two, disablerepo: own, use_backend: dnf4 }
- dnf: { name: /srv/rpms/noarch/two-1.0-1.noarch.rpm, use_backend: dnf4 }
- dnf: { name: /srv/rpms/noarch/two-1.0-1.noarch.rpm, disable_gpg_check: true, use_backend: dnf4 }
- dnf: { name: /srv/rpms/noarch/two-1.0-1.noarch.rpm, disable_gpg_check: true, use_backend: dnf4 }
- dnf: { name: /srv/rpms/noarch/one-1.0-1.noarch.rpm, disable_gpg_check: true, use_backend: dnf4 }
- dnf: { name: rival, use_backend: dnf4 }
- dnf: { name: /srv/rpms/noarch/two-1.0-1.noarch.rpm, state: absent, use_backend: dnf4 }
- dnf: { name: two, state: absent, exclude: two, use_backend: dnf4 }
- dnf: { name: two-virtual, state: absent, use_backend: dnf4 }
- dnf: { name: tool-minimal, use_backend: dnf4 }
- dnf: { name: tool, use_backend: dnf4 }
- dnf: { name: tool, state: absent, use_backend: dnf4 }
- dnf: { name: [tool-minimal], use_backend: dnf4 }
- dnf: { name: tool, state: absent, use_backend: dnf4 }
- dnf: { name: [tool-minimal], use_backend: dnf4 }
- dnf: { name: tool, state: latest, use_backend: dnf4 }
- dnf: { name: unsigned, enablerepo: plain, use_backend: dnf4 }
# With a trusted key, it is the missing signature that stops it.
- shell: gpg -q --batch --passphrase '' --quick-gen-key own rsa2048 2>/dev/null; gpg -a --export >/srv/key; rpm --import /srv/key
- dnf: { name: unsigned, enablerepo: plain, use_backend: dnf4 }
- shell: rpm -e gpg-pubkey && ! rpm -q unsigned
- dnf: { name: unsigned, enablerepo: plain, disable_gpg_check: true, use_backend: dnf4 }
- dnf: { name: three-1.0, allow_downgrade: true, use_backend: dnf4 }
- dnf: { name: ["*", two], state: latest, use_backend: dnf4 }
- dnf: { name: [two, broken], use_backend: dnf4 }
- dnf: { name: broken, skip_broken: true, use_backend: dnf4 }
- dnf: { name: whole, use_backend: dnf4 }
- dnf: { name: whole, state: absent, use_backend: dnf4 }
- dnf: { autoremove: true, update_cache: true, use_backend: dnf4 }
- dnf: { name: [], state: present, autoremove: true, use_backend: dnf4 }
- dnf: { name: "*", state: latest, autoremove: true, use_backend: dnf4 }
- dnf: { autoremove: true, use_backend: dnf4 }
  check_mode: true
- dnf: { autoremove: true, use_backend: dnf4 }
- dnf: { name: whole, use_backend: dnf4 }
- dnf: { name: whole, autoremove: true, use_backend: dnf4 }
- dnf: { name: mixed, use_backend: dnf4 }
- dnf: { name: one, state: latest, disablerepo: "*", use_backend: dnf4 }
- dnf: { name: "*", state: latest, disablerepo: "*", use_backend: dnf4 }
  check_mode: true
- dnf: { name: [one, nothing], state: latest, disablerepo: "*", use_backend: dnf4 }
- dnf: { name: one, disablerepo: unknown, use_backend: dnf4 }
- dnf: { name: one, enablerepo: unknown, use_backend: dnf4 }
- dnf: { name: [part, nothing], state: latest, use_backend: dnf4 }
- dnf: { name: "one two", use_backend: dnf4 }
- dnf: { name: part, exclude: part, use_backend: dnf4 }
- dnf: { name: "nothing*", use_backend: dnf4 }
- dnf: { name: "th*", state: absent, use_backend: dnf4 }
  check_mode: true
- dnf: { name: one.noarch, use_backend: dnf4 }
- dnf: { name: one, state: latest, exclude: one, use_backend: dnf4 }
- dnf: { name: [], state: latest, use_backend: dnf4 }
- dnf: { update_cache: true, use_backend: dnf4 }
- shell: |
    cd /srv/rpms
    cat >updateinfo.xml <<'END'
    <updates><update type="security" status="final"><id>S-1</id><title>s</title><pkglist><collection>
    <package name="three" version="2.0" release="1" epoch="0" arch="noarch"><filename>three-2.0-1.noarch.rpm</filename></package>
    </collection></pkglist></update></updates>
    END
    modifyrepo_c updateinfo.xml repodata
- dnf: { name: "*", state: latest, bugfix: true, update_cache: true, use_backend: dnf4 }
- dnf: { name: rival, state: latest, security: true, allowerasing: true, use_backend: dnf4 }
- dnf: { name: "*", state: latest, security: true, use_backend: dnf4 }
- dnf: { name: three, state: latest, security: true, use_backend: dnf4 }
- dnf: { name: "th*", state: latest, use_backend: dnf4 }
- dnf: { name: three-2.5, use_backend: dnf4 }
- package_facts: { manager: rpm }
- shell: rpm -qa | sort
