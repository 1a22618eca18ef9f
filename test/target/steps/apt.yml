- apt: { name: hello }
  check_mode: true
- apt: { name: hello }
  diff: true
- apt: { name: hello }
- package: { name: [hello, cron], state: present }
- apt: { name: hello, state: latest }
- apt: { name: "hello=2.*" }
- apt: { name: "hello>=1" }
- apt: { name: "hello:amd64" }
- apt: { name: "hello=0.1" }
- apt: { name: "hell*" }
- apt: { name: "nothing-like-this*" }
- apt: { name: no-such-package }
- apt: { name: no-such-package, state: absent }
- apt: { name: cron-daemon }
- apt: { name: cron-daemon, state: absent }
  check_mode: true
- apt: { name: [] }
- apt: { name: unzip, only_upgrade: true }
- package: { name: hello, state: absent }
  check_mode: true
- apt: { name: "hello=0.1", state: absent }
- apt: { pkg: hello, state: absent }
- apt: { pkg: hello, state: absent }
- shell: touch -d 2020-01-01 /var/lib/apt/lists
- apt: { cache_valid_time: 3600 }
  check_mode: true
- apt: { cache_valid_time: 3600 }
- apt: { update_cache: true, cache_valid_time: 3600 }
- apt: { update_cache: true }
- apt: { update_cache: true }
  check_mode: true
- apt: { name: cron, update_cache: true }
- apt: { name: logrotate, install_recommends: false, policy_rc_d: 101 }
- shell: ls /usr/sbin | grep -c policy-rc
- apt: { name: logrotate, state: absent }
- apt: { name: logrotate, state: absent }
- apt: { name: logrotate, state: absent, purge: true }
- apt: { name: logrotate, state: absent, purge: true }
- apt: { autoremove: true, cache_valid_time: 3600 }
- apt: { autoremove: true, autoclean: true }
- apt: { autoremove: true, clean: true }
- apt: { name: "*" }
- apt: { name: "*", state: absent }
- apt: { name: ["*", hello], only_upgrade: true }
- shell: dpkg-query -W | wc -l
- apt: { autoremove: true }
- apt: { autoremove: true }
- apt: { autoclean: true }
- apt: { clean: true }
- apt: { upgrade: dist }
- apt: { upgrade: true }
- apt: { name: "*", state: latest }
- apt: { state: fixed }
- shell: |
    mkdir -p /srv/own; cd /srv/own
    for version in 1.0 1.1 2.0 1:0.5; do
      mkdir -p tree/DEBIAN
      printf 'Package: sample\nVersion: %s\nArchitecture: all\nMaintainer: nobody\nDepends: unzip\nProvides: sample-virtual\nDescription: sample\n' $version >tree/DEBIAN/control
      dpkg-deb -b tree sample_${version#*:}.deb >/dev/null
    done
    for deb in sample_[12]*.deb; do dpkg-deb -f $deb; printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' $deb $(stat -c %s $deb) $(sha256sum <$deb | cut -c-64); done >Packages
- apt: { deb: /srv/own/sample_2.0.deb }
  check_mode: true
- apt: { deb: /srv/own/sample_2.0.deb }
- apt: { deb: /srv/own/sample_2.0.deb }
- apt: { deb: /srv/own/sample_1.0.deb }
- apt: { deb: /srv/own/sample_1.0.deb, allow_downgrade: true }
- apt: { deb: /srv/own/missing.deb }
- shell: apt-mark showauto unzip; dpkg-query -W sample
- shell: |
    mkdir -p /srv/loose/tree/DEBIAN; cd /srv/loose
    build() {
      printf 'Package: %s\nVersion: 1\nArchitecture: all\nMaintainer: nobody\n%b\nDescription: loose\n' "$1" "$2" >tree/DEBIAN/control
      dpkg-deb -b tree $1.deb >/dev/null
    }
    build advising 'Depends: hello\nRecommends: logrotate'; build rival 'Conflicts: advising'
    build heir 'Conflicts: advising\nReplaces: advising'
- apt: { deb: /srv/loose/advising.deb }
- apt: { deb: /srv/loose/rival.deb }
- shell: apt-mark showauto hello logrotate; dpkg -s advising | grep Status
- apt: { deb: /srv/loose/heir.deb }
- shell: dpkg -P heir advising hello >/dev/null
- apt_repository: { repo: "deb [trusted=yes] file:/srv/own ./" }
  check_mode: true
- apt_repository: { repo: "deb [trusted=yes] file:/srv/own ./" }
- apt_repository: { repo: "deb  [trusted=yes]  file:/srv/own ./" }
- apt: { name: sample }
- apt: { name: sample-virtual }
- apt: { name: "sample=1.*" }
- apt: { name: "sample=1.*" }
- apt: { name: "sample>=1.5" }
- apt: { name: "sample=1.0" }
- apt: { name: "sample=1.*", allow_downgrade: true }
- apt: { name: sample, state: latest }
  check_mode: true
- apt: { upgrade: safe }
- apt: { name: sample, state: latest }
- apt: { name: sample, state: absent, autoremove: true }
- apt: { name: sample-virtual }
- apt: { name: "sampl*", state: absent }
- apt: { name: hello, default_release: nowhere }
- apt_repository: { repo: "deb [trusted=yes] file:/srv/own ./", state: absent }
- apt_repository: { repo: "deb [trusted=yes] file:/srv/own ./", state: absent }
- apt_repository:
    {
      repo: "deb [trusted=yes] file:/srv/missing stable main",
      filename: broken,
      update_cache_retries: 1,
      update_cache_retry_max_delay: 1,
    }
- apt_repository: { repo: "nonsense" }
- apt_repository:
    { repo: "deb [arch=amd64] https://user:word@packages.invalid:8443/linux/debian stable main", update_cache: false }
- copy: { dest: /etc/apt/sources.list.d/two.list, content: "# Note\n\n#deb http://two.invalid/ a b # why\n" }
- apt_repository: { repo: "deb http://two.invalid/ a b", update_cache: false }
- apt_repository: { repo: "deb-src http://two.invalid/ a b", filename: two, update_cache: false, mode: "0600" }
- apt_repository: { repo: "deb http://two.invalid/ c d", filename: two, update_cache: false, mode: "0640" }
- apt_repository: { repo: "deb http://two.invalid/ c d", state: absent, update_cache: false, mode: "0666" }
- shell: cd /etc/apt/sources.list.d; stat -c '%n %a' *; cat *; rm *
- package_facts:
  no_log: true
- debug:
    {
      msg: "{{ [ansible_facts.packages.cron, ansible_facts.packages.libc6, ansible_facts.packages.unzip, ansible_facts.packages | length] }}",
    }
