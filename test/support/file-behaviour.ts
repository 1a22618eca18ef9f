import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { sh } from '../../server/transport/sh.ts';
import { runModule } from './modules.ts';
import { writeProject } from './project.ts';

const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGuGsnP/NPzhnWuATv9aP1dHraTqoi8dScAeUt23h1tL';
const NAMES = ['two words', `it's "so"`, '-rf', 'new\nline\n', '`id` $(id);&*', 'back\\slash %s', 'žluť'];
const MODES = `modes() { stat -c %a "$@" 2>/dev/null || stat -f %Mp%Lp "$@" | sed 's/^0//'; }`;

/** What the file modules must do on any host. `open(request?)` gives the host. */
export function fileModuleTests(open, { garblesNames = false } = {}) {
  let out;
  const run = (name, args, task) => runModule(open(), name, args, task);
  const shell = async (script) => {
    const { rc, stdout, stderr } = await open().run(`${MODES}; set -e; cd ${out}; ${script}`);
    expect(rc, stderr.toString()).toBe(0);
    return stdout.toString('latin1');
  };
  const listing = async () => (await shell('find . -mindepth 1')).split('\n').filter(Boolean).sort();
  /** The round trips of a first run, which must change something, and of a second, which must not. */
  const twice = async (name, args, task) => {
    const [first, second] = [await run(name, args, task), await run(name, args, task)];
    expect([first.changed, second.changed], `${name} ${JSON.stringify(args)}`).toEqual([true, false]);
    return [first.trips, second.trips];
  };
  beforeEach(async () => {
    out = (await open().run('[ -d /tmp ] || mkdir /tmp; mktemp -d')).stdout.toString().trim();
  });
  afterEach(() => open().run(sh`chmod -R u+rwx ${out}; rm -rf ${out}`));

  test('a change costs two round trips, and finding nothing to change costs one', async () => {
    const directory = writeProject({ 'files/motd': 'hello\n', 'templates/conf.j2': '{{ 1 + 1 }}\n' });
    const [owner, group] = (await shell('id -un; id -gn')).split('\n');
    const extras = { owner, group, mode: 'u=rwX,g=rX,o=' };
    const careful = { ...extras, backup: true, validate: 'test -s %s' };
    const tasks = [
      ['file', { path: `${out}/a/b`, state: 'directory', ...extras }],
      ['file', { path: `${out}/link`, src: 'a/b', state: 'link' }],
      ['copy', { dest: `${out}/a/b`, src: 'motd', ...careful }],
      ['copy', { dest: `${out}/a/b/motd`, content: 'other', ...careful }],
      ['copy', { dest: `${out}/a/b/motd`, content: 'other', mode: '0600' }],
      ['template', { dest: `${out}/conf`, src: 'conf.j2', ...careful }],
      ['lineinfile', { path: `${out}/conf`, line: 'x', ...careful }],
      ['lineinfile', { path: `${out}/c/d`, line: 'x', create: true }],
      ['blockinfile', { path: `${out}/conf`, block: 'y' }],
      ['replace', { path: `${out}/conf`, regexp: 'y', replace: 'z' }],
      ['ini_file', { path: `${out}/ini`, section: 's', option: 'o', value: 1 }],
      ['known_hosts', { path: `${out}/known`, name: 'h', key: `h ${KEY}` }],
      ['file', { path: `${out}/conf`, modification_time: '202001020304.05' }],
      ['file', { path: `${out}/twin`, src: `${out}/conf`, state: 'hard' }],
      ['file', { path: `${out}/a`, state: 'directory', recurse: true, mode: 'go=' }],
    ];
    for (const [name, args] of tasks) expect(await twice(name, args, { directory, diff: true }), name).toEqual([2, 1]);
    expect(await twice('file', { path: `${out}/a`, state: 'absent' })).toEqual([2, 1]);
    expect(await shell('cat conf; modes conf')).toMatch(/^2\nx\n# BEGIN.*\nz\n# END.*\n640\n$/);
  });

  test('edits of one file at the same time are all kept, also where it is new', async () => {
    const path = `${out}/new/shared`;
    const names = ['a', 'b', 'c', 'd'];
    const results = await Promise.all(
      names.flatMap((name) => [
        run('lineinfile', { path, line: `line ${name}`, create: true, insertbefore: 'BOF' }),
        run('ini_file', { path, section: name, option: 'o', value: name }),
      ]),
    );
    expect(results.every(({ changed }) => changed)).toBe(true);
    expect((await shell('cat new/shared')).split('\n').filter(Boolean).sort()).toEqual(
      names.flatMap((name) => [`line ${name}`, `[${name}]`, `o = ${name}`]).sort(),
    );
    expect(await listing()).toEqual(['./new', './new/shared']);
  });

  test('awkward names stay names', async () => {
    const directory = writeProject(Object.fromEntries(NAMES.map((name) => [`files/tree/${name}/${name}`, name])));
    await twice('copy', { src: 'tree/', dest: `${out}/tree` }, { directory });
    await twice('copy', { src: `${out}/tree/`, dest: `${out}/again`, remote_src: true });
    await twice('file', { path: `${out}/again`, recurse: true, mode: 'o=' });
    for (const name of NAMES) {
      const path = `${out}/again/${name}/${name}`;
      await twice('lineinfile', { path, line: 'end', validate: 'test -f %s' });
      await twice('file', { path: `${out}/${name}`, src: name, state: 'link', force: true, follow: false });
      expect((await run('stat', { path: `${out}/${name}` })).stat.lnk_target).toBe(name);
      expect(Buffer.from((await run('slurp', { path })).content, 'base64').toString()).toBe(
        `${name.replace(/\n$/, '')}\nend\n`,
      );
    }
    const { files } = await run('find', {
      paths: [`${out}/again`],
      recurse: true,
      contains: 'end',
      get_checksum: true,
    });
    expect(files.map(({ path }) => path).sort()).toEqual(NAMES.map((name) => `${out}/again/${name}/${name}`).sort());
    expect(files.map(({ checksum, mode }) => [checksum.length, mode])).toEqual(NAMES.map(() => [40, '0640']));
  });

  test('bytes that are not UTF-8 survive in a file', async () => {
    await shell(String.raw`printf 'caf\351 \360\237\230\200\000\355\240\200\na=1\n' >f`);
    await twice('lineinfile', { path: `${out}/f`, regexp: '^a=', line: 'a=é' });
    await twice('replace', { path: `${out}/f`, regexp: 'caf', replace: 'th' });
    expect(await shell('cat f')).toBe('th\xe9 \xf0\x9f\x98\x80\0\xed\xa0\x80\na=\xc3\xa9\n');
  });

  // The file systems of macOS refuse such a name.
  test.skipIf(process.platform === 'darwin')('a name that is not UTF-8 is never passed over', async () => {
    await shell(String.raw`mkdir d; : >"d/$(printf 'x\377')"`);
    const args = { path: `${out}/d`, recurse: true, mode: '0700' };
    if (garblesNames) return expect(run('file', args)).rejects.toThrow("The host's stat printed something unexpected");
    await twice('file', args);
    expect(await shell('modes d/*; echo d/*')).toBe('700\nd/x\xff\n');
  });

  test('a file with CRLF endings and a byte order mark keeps them', async () => {
    await shell(String.raw`printf '\357\273\277[s]\r\na = 1\r\n' >f`);
    await twice('ini_file', { path: `${out}/f`, section: 's', option: 'b', value: '2' });
    await twice('lineinfile', { path: `${out}/f`, regexp: '^a = 1$', line: 'a = 3' });
    expect(await shell('cat f')).toBe('\xef\xbb\xbf[s]\r\na = 3\r\nb = 2\r\n');
  });

  test('recursion follows links, and gets past those that lead back up or nowhere', async () => {
    await shell('mkdir tree far; : >far/f; ln -s ../far tree/out; ln -s . tree/up; ln -s nowhere tree/dangling');
    await twice('file', { path: `${out}/tree`, recurse: true, mode: 'o=' });
    expect(await shell('modes far far/f')).toBe('750\n640\n');
  });

  test('a new folder below a setgid one has its mode after one run', async () => {
    await shell('chmod 2755 .');
    await twice('file', { path: `${out}/exact`, state: 'directory', mode: '0755' });
    await twice('file', { path: `${out}/relative`, state: 'directory', mode: 'g+w' });
    expect(await shell('modes exact relative')).toBe('755\n2775\n');
  });

  test('the host expands variables that are set, and leaves the others', async () => {
    const host = open({ environment: { BASE: out, HOME: out, SPACED: 'a  *' } });
    const touch = async (path) => (await runModule(host, 'file', { path, state: 'touch' })).dest;
    expect(await touch('$BASE/${SPACED}x')).toBe(`${out}/a  *x`);
    expect(await touch('~/${UNSET}$UNSET$1 ~')).toBe(`${out}/\${UNSET}$UNSET$1 ~`);
  });

  test('a failed validation leaves the old file and nothing else', async () => {
    await shell('echo old >f');
    const args = {
      dest: `${out}/f`,
      content: 'new',
      backup: true,
      validate: `sh -c 'ls -l "$0" | cut -c1-10; exit 3' %s`,
      mode: '0600',
    };
    await expect(run('copy', args)).rejects.toMatchObject({ data: { exit_status: 3, stdout: '-rw-------\n' } });
    expect([await shell('cat f'), await listing()]).toEqual(['old\n', ['./f']]);
  });

  test('a large file streams up and back down', async () => {
    const directory = writeProject({});
    const bytes = randomBytes(1_500_000);
    writeFileSync(`${directory}/big`, bytes);
    expect(await twice('copy', { src: 'big', dest: `${out}/` }, { directory })).toEqual([2, 1]);
    expect((await run('stat', { path: `${out}/big` })).stat.checksum).toBe(
      createHash('sha1').update(bytes).digest('hex'),
    );
    const { md5sum } = await run('copy', { src: 'big', dest: `${out}/again` }, { directory });
    expect(md5sum).toBe(createHash('md5').update(bytes).digest('hex'));
    await twice('fetch', { src: `${out}/big`, dest: 'back', flat: true }, { directory });
    expect(readFileSync(`${directory}/back`).equals(bytes)).toBe(true);
    expect(readdirSync(directory).sort()).toEqual(['back', 'big']);
  });

  test('a folder of 1,000 files takes a few round trips', async () => {
    const names = Array.from({ length: 1000 }, (_, index) => `site/${index % 10}/${index}`);
    const directory = writeProject(Object.fromEntries(names.map((name) => [name, `${name}\0\n`])));
    expect(await twice('copy', { src: 'site', dest: out }, { directory })).toEqual([4, 2]);
    await shell('echo spoilt >site/7/997; chmod 600 site/7/997');
    await twice('copy', { src: 'site', dest: out }, { directory });
    expect(await shell('cat site/7/997; modes site/7/997')).toBe('site/7/997\0\n600\n');
    expect(await listing()).toHaveLength(1011);
  });

  test('a Vault file is decrypted, and kept out of the diff', async () => {
    const vault = [{ label: 'default', password: 'password' }];
    const directory = writeProject({ 'keys/key': encrypt(Buffer.from('top secret\n'), vault[0]) });
    for (const [name, src] of [
      ['copy', 'keys/key'],
      ['template', 'keys/key'],
      ['copy', 'keys/'],
      ['assemble', 'keys'],
    ]) {
      await shell('echo old secret >key');
      const args = {
        src,
        dest: src === 'keys/' ? out : `${out}/key`,
        ...(name === 'assemble' && { remote_src: false }),
      };
      const { diff } = await run(name, args, { directory, vault, diff: true });
      expect(diff).toEqual([{ prepared: expect.stringContaining('Vault') }]);
      expect(await shell('cat key')).toBe('top secret\n');
    }
  });

  test('check mode shows the diff and changes nothing', async () => {
    await shell('echo old >f');
    const task = { check: true, diff: true };
    const results = [
      await run('copy', { dest: `${out}/f`, content: 'new\n' }, task),
      await run('replace', { path: `${out}/f`, regexp: 'old', replace: 'new' }, task),
    ];
    for (const result of results)
      expect(result).toMatchObject({ changed: true, trips: 1, diff: [{ before: 'old\n', after: 'new\n' }] });
    const owned = { dest: `${out}/f`, content: 'new\n', owner: 'nobody-yet' };
    expect(await run('copy', owned, task)).toMatchObject({ changed: true });
    expect(await shell('cat f')).toBe('old\n');
  });

  test('fetch stays inside its destination', async () => {
    const directory = writeProject({});
    await shell('echo x >f');
    await expect(run('fetch', { src: `/../..${out}/f`, dest: 'got' }, { directory })).rejects.toThrow('traversal');
    expect(readdirSync(directory)).toEqual([]);
  });

  test('unarchive unpacks once, repairs, and stays inside its destination', async () => {
    const directory = writeProject({ 'app/bin/run': '#!/bin/sh\n', 'app/-a b': 'text', 'far/x': 'x' });
    const tar = (...args) => execFileSync('tar', ['-C', directory, ...args], { cwd: directory });
    tar('-czf', 'app.tgz', 'app');
    tar('-cPf', 'up.tar', '-C', 'app/bin', '../../far/x');
    tar('-cf', 'through.tar', 'far/x');
    await shell('mkdir dest outside; ln -s ../outside dest/far');
    const unpack = (src) => ({ src, dest: `${out}/dest` });
    await twice('unarchive', unpack('app.tgz'), { directory });
    await shell('chmod 600 dest/app/bin/run');
    await twice('unarchive', unpack('app.tgz'), { directory });
    expect(await shell('modes dest/app/bin/run')).toBe('755\n');
    const before = await listing();
    await expect(run('unarchive', unpack('through.tar'), { directory })).rejects.toThrow('outside');
    await expect(run('unarchive', unpack('up.tar'), { directory })).rejects.toThrow();
    await expect(run('unarchive', { ...unpack('app.tgz'), extra_opts: ['-P'] }, { directory })).rejects.toThrow(
      'within dest',
    );
    await shell('echo text | gzip >outside/text.gz');
    await expect(run('unarchive', { ...unpack(`${out}/outside/text.gz`), remote_src: true })).rejects.toThrow(
      'Cannot unpack',
    );
    await shell('rm outside/text.gz');
    expect(await listing()).toEqual(before);
  });

  test('stat fails at a link on the way that loops, and finds nothing behind a dead one', async () => {
    await shell('ln -s loop loop; ln -s nowhere dead');
    await expect(run('stat', { path: `${out}/loop/a/b` })).rejects.toThrow(/^Too many levels of symbolic links$/);
    expect((await run('stat', { path: `${out}/loop` })).stat.islnk).toBe(true);
    expect((await run('stat', { path: `${out}/dead/a` })).stat.exists).toBe(false);
  });

  test('a zip file is unpacked and listed', async () => {
    const src = new URL('../conformance/cases/modules/unarchive-options/files/pkg.zip', import.meta.url).pathname;
    await twice('unarchive', { src, dest: out });
    expect((await run('unarchive', { src, dest: out, list_files: true })).files).toContain('pkg/doc/b');
  });

  test('fragments, temporary files and authorised keys', async () => {
    await shell('mkdir parts; printf b >parts/2; echo a >parts/1');
    await twice('assemble', { src: `${out}/parts`, dest: `${out}/all` });
    const { path } = await run('tempfile', { path: out, suffix: '.json' });
    await twice('authorized_key', { user: (await shell('id -un')).trim(), path: `${out}/ssh/keys`, key: `${KEY} ann` });
    expect(await shell(sh`cat all; modes ${path} ssh ssh/keys`)).toBe('a\nb600\n700\n600\n');
  });
}
