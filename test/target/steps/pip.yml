- apt: { name: [python3-pip, python3-venv], install_recommends: false }
- shell: |
    mkdir -p /srv/wheels; cd /srv/wheels
    for version in 1.0 2.0; do
      info=sample_lib-$version.dist-info; mkdir $info; touch $info/RECORD
      printf 'Metadata-Version: 2.1\nName: sample-lib\nVersion: %s\n' $version >$info/METADATA
      printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' >$info/WHEEL
      python3 -m zipfile -c sample_lib-$version-py3-none-any.whl $info
    done
    printf '[global]\nno-index = true\nfind-links = /srv/wheels\n' >/etc/pip.conf; echo sample-lib >requirements.txt
- pip: { name: sample-lib, break_system_packages: true }
  check_mode: true
- pip: { name: sample-lib, version: "1.0", break_system_packages: true }
- pip: { name: "sample-lib>=0.5,<3", break_system_packages: true }
- pip: { name: Sample_Lib==1.0, break_system_packages: true }
  check_mode: true
- pip: { name: sample-lib>1.0, break_system_packages: true }
  check_mode: true
- pip: { name: sample-lib, state: latest, break_system_packages: true }
- pip: { name: sample-lib, state: absent, executable: pip3, break_system_packages: true }
- pip: { name: sample-lib, state: absent, executable: pip3, break_system_packages: true }
- pip: { name: nothing, break_system_packages: true }
- pip: { requirements: requirements.txt, chdir: /srv/wheels, virtualenv: /srv/env, virtualenv_command: python3 -m venv }
- pip: { requirements: /srv/wheels/requirements.txt, virtualenv: /srv/env }
- shell: cp /srv/wheels/requirements.txt ~
- pip: { requirements: ~/requirements.txt, virtualenv: ~/own, virtualenv_command: python3 -m venv }
- pip: { name: $WHEELS/sample_lib-1.0-py3-none-any.whl, virtualenv: ~/own }
  environment: { WHEELS: /srv/wheels }
- pip: { name: sample-lib, version: latest, virtualenv: ~/own, chdir: /srv/missing }
- pip: { name: [--upgrade, sample-lib], virtualenv: ~/own }
- pip: { requirements: requirements.txt, chdir: /srv/missing }
  check_mode: true
