import { sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { defineModule, done } from './define.ts';
import { fetchUrl } from './download/fetch-url.ts';
import { pathInfo } from './files/stat.ts';
import { type Saved, TextFile } from './files/text-file.ts';
import type { Work } from './files/work.ts';
import { ask, holds } from './shell/ask.ts';
import { runSteps } from './shell/steps.ts';
import { changeOf } from './system/decided.ts';
import { ensureFolder } from './shell/dialects.ts';
import { type Args, type Decision, ModuleFailure, type Report, type TaskContext } from './types.ts';

/** The options that become a field of the file. */
const FIELDS = {
  name: { type: 'str', required: true },
  types: { type: 'strings', choices: ['deb', 'deb-src'], default: ['deb'] },
  uris: { type: 'strings' },
  suites: { type: 'strings' },
  components: { type: 'strings' },
  architectures: { type: 'strings' },
  languages: { type: 'strings' },
  include: { type: 'strings' },
  exclude: { type: 'strings' },
  targets: { type: 'strings' },
  signed_by: { type: 'str' },
  inrelease_path: { type: 'str' },
  date_max_future: { type: 'int' },
  allow_downgrade_to_insecure: { type: 'bool' },
  allow_insecure: { type: 'bool' },
  allow_weak: { type: 'bool' },
  by_hash: { type: 'bool' },
  check_date: { type: 'bool' },
  check_valid_until: { type: 'bool' },
  enabled: { type: 'bool' },
  pdiffs: { type: 'bool' },
  trusted: { type: 'bool' },
} as const;

const TITLES: Record<string, string> = { name: 'X-Repolib-Name', uris: 'URIs' };
const SOURCES = '/etc/apt/sources.list.d';
const KEYRINGS = '/etc/apt/keyrings';

export default defineModule({
  options: {
    ...FIELDS,
    state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
    mode: { type: 'raw', default: '0644' },
    // Playhead does not need that library.
    install_python_debian: { type: 'bool', default: false },
  },
  repeatable: true,
  async decide(args, host, task) {
    const stem = await stemOf(args.name, host, task);
    const dest = `${SOURCES}/${stem}.sources`;
    if (args.state === 'absent') return remove(host, dest, `${KEYRINGS}/${stem}`);

    const url = args.signed_by;
    const key = url && /^\w+:\/\//.test(url) ? await fetchKey(host, task, url, `${KEYRINGS}/${stem}`) : undefined;
    const signer = key?.path ?? args.signed_by;
    const repo = stanza({ ...args, signed_by: signer });
    const edit = (await TextFile.open(host, task, { path: dest, mode: args.mode ?? undefined })).edit(repo);
    const report = ({ stat }: Saved): Report => ({
      data: { repo, dest, key_filename: signer?.startsWith('/') ? signer : null, ...(stat && pathInfo(stat)) },
    });
    const changes = [...(key?.work.changes ?? []).map((change) => ({ ...change, views: undefined })), ...edit.changes];
    if (changes.length === 0) return done(report(edit.predict()));
    return {
      kind: 'change',
      changes,
      predict: () => report(edit.predict()),
      async apply() {
        await key?.work.apply();
        return report(await edit.apply());
      },
    };
  },
});

/** What the files are named after. A file that has the older form of the name keeps it. */
async function stemOf(name: string, host: Host, task: TaskContext): Promise<string> {
  const folded = name
    .toLowerCase()
    .replace(/[_\s]+/g, '-')
    .replace(/[^a-z\d-]/g, '');
  if (!folded) throw new ModuleFailure('name needs a letter or digit, since the file is named after it');
  const kept = name.replaceAll(' ', '-');
  if (kept === folded || !task.settings.ansible.rules.deb822KeepsName) return folded;
  if (kept.includes('/')) throw new ModuleFailure('name cannot hold a slash, since the file is named after it');
  const [older] = await ask(host, holds(sh`[ -e ${SOURCES}/${folded}.sources ]`));
  return older ? folded : kept;
}

/** The order and spelling are Ansible's, so that neither rewrites the other's file. */
function stanza(args: Args<typeof FIELDS>): string {
  const names = (Object.keys(FIELDS) as (keyof typeof FIELDS)[]).sort();
  const fields = names.map((name) => {
    const value = args[name];
    if (value === undefined) return '';
    const title = TITLES[name] ?? name.replaceAll('_', '-').replace(/\b\w/g, (letter) => letter.toUpperCase());
    const text = typeof value === 'boolean' ? (value ? 'yes' : 'no') : [value].flat().join(' ');
    if (!text.includes('\n')) return `${title}:${text && ' '}${text}\n`;
    const lines = text.trim().split('\n');
    return `${title}:\n${lines.map((line) => `    ${line.trim() || '.'}\n`).join('')}`;
  });
  return fields.join('');
}

async function fetchKey(
  host: Host,
  task: TaskContext,
  url: string,
  stem: string,
): Promise<{ path: string; work: Work<Saved> }> {
  const key = await fetchUrl(host, task, { url });
  const path = `${stem}.${key.includes('-----BEGIN PGP PUBLIC KEY BLOCK-----') ? 'asc' : 'gpg'}`;
  // apt reads keys as a user of its own, whatever root's umask is.
  const prepare = [ensureFolder(KEYRINGS, '755')];
  return { path, work: (await TextFile.open(host, task, { path, mode: '0644' })).edit(bytesToText(key), { prepare }) };
}

async function remove(host: Host, dest: string, stem: string): Promise<Decision> {
  const paths = [dest, `${stem}.asc`, `${stem}.gpg`];
  const exists = await ask(host, ...paths.map((path) => holds(sh`[ -e ${path} ]`)));
  const present = paths.filter((_path, index) => exists[index]);
  const report = { data: { repo: null, dest, key_filename: `${stem}.gpg` } };
  if (present.length === 0) return done(report);
  return {
    kind: 'change',
    changes: present.map((path) => changeOf('path', path, { state: 'file' }, undefined)),
    predict: () => report,
    apply: () => runSteps(host, `remove ${dest}`, [sh`rm -f ${present}`]).then(() => report),
  };
}
