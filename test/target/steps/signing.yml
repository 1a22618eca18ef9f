- apt: { name: python3-debian }
- shell: systemd-run -q busybox httpd -f -p 127.0.0.1:8080 -h /srv; cp /srv/debs/hello_*.deb /srv/hello
- deb822_repository: { name: My Repo_1.x, uris: "file:/srv/own", suites: ./, trusted: true }
  check_mode: true
- deb822_repository: { name: My Repo_1.x, uris: "file:/srv/own", suites: ./, trusted: true }
- deb822_repository: { name: My Repo_1.x, uris: "file:/srv/own", suites: ./, trusted: true }
- deb822_repository:
    {
      name: full,
      types: [deb, deb-src],
      uris: ["http://a.invalid"],
      suites: [a, b],
      components: main,
      architectures: amd64,
      languages: [],
      enabled: false,
      by_hash: true,
      pdiffs: false,
      date_max_future: 5,
      inrelease_path: x,
      allow_weak: false,
      check_valid_until: true,
      signed_by: "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nabc\n-----END PGP PUBLIC KEY BLOCK-----\n",
    }
- shell: gpg --dearmor </etc/apt/trusted.gpg.d/debian-archive-bookworm-stable.asc >/srv/key.gpg; mv /etc/apt/trusted.gpg.d/debian-archive-bookworm-stable.asc /srv/key.asc
- deb822_repository:
    { name: keyed, uris: "http://a.invalid", suites: a, components: main, signed_by: "http://127.0.0.1:8080/key.asc" }
- deb822_repository:
    { name: keyed, uris: "http://a.invalid", suites: a, components: main, signed_by: "http://127.0.0.1:8080/key.asc" }
- deb822_repository: { name: keyed, uris: "http://a.invalid", suites: a, components: main, signed_by: /srv/key.gpg }
- deb822_repository: { name: keyed, state: absent }
- deb822_repository: { name: keyed, state: absent }
- shell: cd /etc/apt/sources.list.d; stat -c '%n %a' *; cat *; rm *; ls ../keyrings
- deb822_repository:
    { name: binary, uris: "http://a.invalid", suites: a, enabled: false, signed_by: "http://127.0.0.1:8080/key.gpg" }
- deb822_repository:
    { name: binary, uris: "http://a.invalid", suites: a, enabled: false, signed_by: "http://127.0.0.1:8080/key.gpg" }
- shell: sha1sum </srv/key.gpg; sha1sum </etc/apt/keyrings/binary.gpg
- deb822_repository: { name: binary, state: absent }
- apt_key: { file: /srv/key.asc }
  check_mode: true
- apt_key: { file: /srv/key.asc }
- apt_key: { url: "http://127.0.0.1:8080/key.asc" }
- apt_key: { id: "0x4D64FEC119C2029067D6E791F8D2585B8783D481", state: absent }
- apt_key: { id: 8783D481, state: absent }
- shell: mkdir /srv/pks; cp /srv/key.asc /srv/pks/lookup
- apt_key: { id: 4D64FEC119C2029067D6E791F8D2585B8783D481, keyserver: "hkp://127.0.0.1:8080" }
- apt_key: { id: 8783D481, state: absent }
- apt_key: { url: "http://127.0.0.1:8080/key.gpg", keyring: /etc/apt/trusted.gpg.d/own.gpg }
- apt_key: { id: 8783D481, file: /srv/key.asc, keyring: /etc/apt/trusted.gpg.d/own.gpg }
- apt: { deb: "http://127.0.0.1:8080/hello" }
- apt: { deb: "http://127.0.0.1:8080/hello" }
- apt: { deb: "http://127.0.0.1:8080/nothing.deb" }
- shell: |
    export GNUPGHOME=$(mktemp -d)
    gpg --batch --passphrase '' --faked-system-time 20200101T000000 --quick-gen-key old@example.org ed25519 sign 1d
    gpg --armor --export >/srv/expired.asc
    gpg --batch --quick-set-expire $(gpg --with-colons -k | awk -F: '/^fpr/ { print $10; exit }') 0
    gpg --armor --export >/srv/renewed.asc; gpgconf --kill all
- apt_key: { file: /srv/expired.asc, keyring: /srv/renewal.gpg }
# Each host makes a key of its own, so only the outcome can be compared.
- apt_key: { file: /srv/renewed.asc, keyring: /srv/renewal.gpg }
  failed_when: true
- shell: apt-key --keyring /srv/renewal.gpg adv --list-public-keys --with-colons | grep -c '^pub:e'
