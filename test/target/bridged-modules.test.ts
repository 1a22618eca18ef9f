import { describe, expect, test } from 'vitest';
import { hasCollection } from '../support/ansible.ts';
import { lacks } from '../support/programs.ts';
import { sideBySide } from '../support/side-by-side.ts';
import { compareSteps } from './compare-steps.ts';

const COLLECTIONS = ['ansible.posix', 'community.general', 'community.mysql', 'community.postgresql'];
const PACKAGES = `make rpm ufw zypper composer firewalld kmod python3-passlib
  mariadb-server python3-pymysql docker.io docker-registry python3-requests
  pacman-package-manager createrepo-c selinux-policy-default python3-selinux python3-semanage policycoreutils-python-utils`;

describe.skipIf(lacks('Ansible with its collections', COLLECTIONS.every(hasCollection)))(
  'common bridged modules',
  () => {
    const onBoth = sideBySide(PACKAGES, { bridge: true });

    test.each(['bridged-system', 'bridged-databases', 'bridged-docker', 'bridged-other-systems'])(
      'answer the steps of %s as under Ansible',
      { timeout: 1_800_000 },
      async (name) => {
        const results = await compareSteps(onBoth, name);
        // Two failures would agree too.
        expect(results.filter(({ failed }) => failed)).toEqual([]);
      },
    );
  },
);
