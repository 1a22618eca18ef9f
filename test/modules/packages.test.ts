import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ansibleVersion } from '../../server/config/versions.ts';
import { Installed } from '../../server/modules/apt/installed.ts';
import { changesIn, didSomething, transactionDiff } from '../../server/modules/apt/run.ts';
import { parsePolicy, parseRequest, toInstall, toRemove } from '../../server/modules/apt/selection.ts';
import { editSources, suggestedName } from '../../server/modules/apt/sources.ts';
import { compareVersions } from '../../server/modules/apt/versions.ts';
import { compareVersions as compareRpm, labelOf, parsePackages } from '../../server/modules/dnf/packages.ts';
import { foreseenPackages } from '../../server/modules/dnf/transaction.ts';
import { originsOf } from '../../server/modules/package_facts.ts';
import { joinRequirements } from '../../server/modules/pip/requirements.ts';
import { NotNative } from '../../server/modules/types.ts';
import { testHosts } from '../support/hosts.ts';
import { runModule, testTask } from '../support/modules.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';

const installed = new Installed(
  'amd64',
  [
    'web\tamd64\t1.0-1\tinstall ok installed\thttpd\thttpd, real (= 1)',
    'lib\ti386\t1\tinstall ok installed\tlibs\t',
    'half\tall\t1\tinstall ok half-configured\tmisc\t',
    'gone\tall\t1\tdeinstall ok config-files\tmisc\t',
  ].join('\n'),
);

const POLICY = `web:
  Installed: 1.0-1
  Candidate: 2.0-1
  Version table:
     3.0-1 100
        100 http://mirror.invalid backports/main amd64 Packages
     2.0-1 500
        500 http://mirror.invalid stable/main amd64 Packages
 *** 1.0-1 100
        500 http://mirror.invalid old/main amd64 Packages
httpd:
  Installed: (none)
  Candidate: (none)
  Version table:
${['real', 'lib', 'half'].map((name) => `${name}:\n  Installed: (none)\n  Candidate: 1\n  Version table:\n     1 500\n`).join('')}`;

const install = (name, latest = false) =>
  toInstall([parseRequest(name)], installed, parsePolicy(POLICY), { latest, onlyUpgrade: false });

describe('apt', () => {
  test.each([
    ['web', false, []],
    ['web:amd64', true, ['web:amd64']],
    ['web=1.*', true, []],
    ['web>=1.5', false, ['web=2.0-1']],
    ['web>=2.5', false, ['web=3.0-1']],
    ['httpd', false, []],
    ['httpd', true, ['web']],
    ['real', false, ['real']],
    ['lib', false, ['lib']],
    ['lib:i386', false, []],
    ['half', false, ['half']],
  ])('for %s (latest: %s) installs %j', (name, latest, expected) => {
    expect(install(name, latest)).toEqual(expected);
  });

  test.each(['we.', 'web-', '--purge', 'web=9', 'web=1=2'])('does not hand %s to apt-get', (name) => {
    expect(() => install(name)).toThrow(name);
  });

  test.each([
    ['gone', false, []],
    ['gone', true, ['gone']],
    ['half', false, ['half']],
    ['web=2*', false, []],
    ['*', false, ['web', 'half']],
    ['httpd', true, []],
  ])('for %s (purge: %s) removes %j', (name, purge, expected) => {
    expect(toRemove([parseRequest(name)], installed, purge)).toEqual(expected);
  });

  test.skipIf(lacks('dpkg'))('orders versions as dpkg does', () => {
    const versions = [
      '1~rc1',
      '1',
      '01',
      '1-0',
      '1-1',
      '1-1+b1',
      '1a',
      '1+a',
      '1.0',
      '1.10',
      '1.9-2-3',
      '1:0',
      '1.99999999999999999999',
    ];
    const sorted = versions.toSorted(compareVersions);
    for (const [index, later] of sorted.slice(1).entries()) {
      const relation = compareVersions(sorted[index], later) === 0 ? 'eq' : 'lt';
      expect(spawnSync('dpkg', ['--compare-versions', sorted[index], relation, later]).status, later).toBe(0);
    }
  });

  test.each([
    ['0 upgraded, 0 newly installed, 0 to remove and 3 not upgraded.', false],
    ['10 upgraded, 0 newly installed, 0 to remove and 0 not upgraded.', true],
    ['0 upgraded, 0 newly installed, 1 downgraded, 0 to remove and 0 not upgraded.', true],
    ['0 upgraded, 0 newly installed, 0 to remove and 0 not upgraded.\n1 not fully installed or removed.', true],
    ['', true],
  ])('takes %j for a change: %s', (output, changed) => {
    expect(didSomething(output)).toBe(changed);
  });

  test.each([
    'Unpacking new (1-1) ...\r\nUnpacking web (2.0-1) over (1.0-1) ...\r\nRemoving old (3) ...\r\n',
    'Inst new (1-1 Debian [all])\nInst web [1.0-1] (2.0-1 Debian [amd64])\nRemv old [3]\n',
  ])('reads the changed packages from %j', (output) => {
    const rows = changesIn(output).map(({ subject, before, after }) => [
      subject.name,
      before?.attributes.version,
      after?.attributes.version,
    ]);
    expect(rows).toEqual([
      ['new', undefined, '1-1'],
      ['web', '1.0-1', '2.0-1'],
      ['old', '3', undefined],
    ]);
  });

  test('shows the plan of apt-get as the diff', () => {
    const plan = 'The following NEW packages will be installed:\n  web\n0 upgraded, 1 newly installed';
    expect(transactionDiff(`Reading state information...\n${plan}\nGet:1 web\n`)).toEqual({ prepared: plan });
  });

  test("finds the origin of a package's installed version", () => {
    const sources =
      'Package files:\n 500 http://mirror.invalid old/main amd64 Packages\n     release v=11,o=Debian,a=old\n';
    expect(originsOf(sources, POLICY).get('web')).toBe('Debian');
  });
});

describe('apt_repository', () => {
  const source = 'deb http://a.invalid/ stable main';

  test('finds a source whatever its spacing, comment and line ending', () => {
    const files = new Map([['a', '  deb\thttp://a.invalid/  stable main # why\r\n# Note\r\n']]);
    expect(editSources(files, source, true, 'new').size).toBe(0);
    expect([...editSources(files, source, false, 'new')]).toEqual([['a', '# Note\r\n']]);
  });

  test('adds to a file whose last line has no ending', () => {
    expect(editSources(new Map([['a', '# Note']]), source, true, 'a').get('a')).toBe(`# Note\n${source}\n`);
  });

  test('keeps credentials out of the name of a file', () => {
    expect(suggestedName('deb [arch=amd64 trusted=yes] https://ann:secret@a.invalid/x stable')).toBe('a_invalid_x');
  });
});

test('pip joins the parts of a requirement that commas have split', () => {
  expect(joinRequirements(['a>1', '<2', 'b[x', 'y]', 'c, d'])).toEqual(['a>1,<2', 'b[x,y]', 'c', 'd']);
});

test.each([
  ['2.20', '', 'install -e one two'],
  ['2.20', '--quiet -e', 'install --quiet -e one two'],
  ['2.21', '', 'install -e one -e two'],
])('under %s, with the extra_args "%s", editable makes "pip %s"', async (version, extra_args, words) => {
  const hosts = testHosts();
  onTestFinished(() => hosts.close());
  const settings = { ...testTask().settings, ansible: ansibleVersion(version) };
  const args = { name: ['one', 'two'], editable: true, extra_args, executable: '/bin/echo' };
  const result = await runModule(hosts.open({ ansible_connection: 'local' }), 'pip', args, { settings });
  expect(result.stdout).toBe(`${words}\n`);
});

test('versions are ordered as rpm orders them', () => {
  const ordered = ['1~rc1', '1', '1^git', '1.a', '1.0', '1.9', '1.10', '1:0.1'];
  expect(
    ordered.toReversed().toSorted((left, right) => compareRpm(left, right.includes(':') ? right : `0:${right}`)),
  ).toEqual(ordered);
  expect(compareRpm('2:1.0-5', '1.0')).toBe(0);
});

test("dnf's plan tells what would be installed", () => {
  const plan =
    'Upgrading:\n one  noarch  1:2.0-1  own  6 k\nInstalling dependencies:\n long-name\n   x86_64  1-1  own  6 k\n\nTransaction Summary\n';
  expect(foreseenPackages(parsePackages('one 1.0-1 noarch'), plan).map(labelOf)).toEqual([
    'one-1:2.0-1.noarch',
    'long-name-1-1.x86_64',
  ]);
});

test('dnf works by itself with dnf 4, and leaves a host with dnf5 to Ansible', async () => {
  const hosts = testHosts();
  onTestFinished(() => hosts.close());
  const remove = (program) => {
    const bin = writeProject({ [program]: '#!/bin/sh\nexit 1\n', rpm: '#!/bin/sh\n' });
    symlinkSync(program, `${bin}/dnf`);
    const host = hosts.open({ ansible_connection: 'local' }, { environment: { PATH: `${bin}:${process.env.PATH}` } });
    return runModule(host, 'dnf', { name: 'sample', state: 'absent' }, { check: true });
  };
  expect((await remove('dnf-3')).msg).toBe('Nothing to do');
  await expect(remove('dnf5')).rejects.toThrow(NotNative);
});
