import { sh } from '../transport/sh.ts';
import { Dict } from '../values/model.ts';
import { defineModule, done } from './define.ts';
import type { State } from './changes.ts';
import { fqdnIn, PRINT_NAMES } from './facts/platform.ts';
import { TextFile } from './files/text-file.ts';
import { ask, holds, outputOf } from './shell/ask.ts';
import { applySteps, has } from './system/tools.ts';
import { ModuleFailure, NotNative, type Report } from './types.ts';

/** How each native `use` names the host: by systemd, or in both the file and the kernel. */
const WAYS: Partial<Record<string, 'systemd' | 'both'>> = { systemd: 'systemd', debian: 'systemd', alpine: 'both' };

export default defineModule({
  options: {
    name: { type: 'str', required: true },
    use: {
      type: 'str',
      choices: [
        'alpine',
        'debian',
        'freebsd',
        'generic',
        'macos',
        'macosx',
        'darwin',
        'openbsd',
        'openrc',
        'redhat',
        'sles',
        'solaris',
        'systemd',
      ],
    },
  },
  repeatable: true,
  oneDiff: true,
  async decide({ name, use }, host, task) {
    if (!/^\S{1,64}$/.test(name)) throw new ModuleFailure('name must be one word of at most 64 characters');
    const [node, names, systemd, alpine, debian] = await ask(
      host,
      outputOf(sh`uname -n`),
      outputOf(PRINT_NAMES),
      holds(sh`[ -d /run/systemd/system ] && ${has('hostnamectl')}`),
      holds(sh`[ -e /etc/alpine-release ]`),
      holds(sh`[ -e /etc/debian_version ]`),
    );
    const way = use ? WAYS[use] : systemd ? 'systemd' : alpine ? 'both' : debian ? 'file' : undefined;
    if (!way) throw new NotNative('hostname is native only with systemd, on Debian and on Alpine');
    const file = await TextFile.open(host, task, { path: '/etc/hostname', unsafe_writes: true });
    const permanent = /^[ \t]*([^\s#]+)/m.exec(file.text ?? '')?.[1] ?? '';
    const current = way === 'file' ? permanent : node;
    const foreseen = reportOf(name, fqdnIn(names) || node);
    if (current === name && permanent === name) return done(foreseen);
    const [before, after] = [stateOf(permanent === name ? current : permanent), stateOf(name)];
    return {
      kind: 'change',
      changes: [{ subject: { kind: 'setting', name: 'hostname' }, before, after, views: [{ of: 'text' }] }],
      predict: () => foreseen,
      async apply() {
        if (way === 'systemd') {
          // Beside `--pretty`, hostnamectl drops what a name cannot hold. The second call then refuses such a name.
          await applySteps(host, [
            permanent !== name && sh`hostnamectl --pretty --static set-hostname -- ${name}`,
            sh`[ "$(uname -n)" = ${name} ] || hostnamectl --transient set-hostname -- ${name}`,
          ]);
        } else {
          if (way === 'both') await applySteps(host, [sh`hostname -- ${name}`]);
          await file.edit(`${name}\n`).apply();
        }
        const [now, named] = await ask(host, outputOf(sh`uname -n`), outputOf(PRINT_NAMES));
        return reportOf(name, fqdnIn(named) || now);
      },
    };
  },
});

function stateOf(name: string): State {
  return { attributes: { name }, text: `hostname = ${name}\n` };
}

function reportOf(name: string, fqdn: string): Report {
  const facts = Dict.of({
    ansible_hostname: name.split('.')[0],
    ansible_nodename: name,
    ansible_fqdn: fqdn,
    ansible_domain: fqdn.split('.').slice(1).join('.'),
  });
  return { data: { name }, effects: [{ type: 'facts', facts }] };
}
