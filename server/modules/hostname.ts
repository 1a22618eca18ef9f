import { sh } from '../transport/sh.ts';
import { Dict } from '../values/model.ts';
import { defineModule, done } from './define.ts';
import type { State } from './changes.ts';
import { TextFile } from './files/text-file.ts';
import { ask, holds, outputOf } from './shell/ask.ts';
import { applySteps, flag, has } from './system/tools.ts';
import { ModuleFailure, NotNative, type Report } from './types.ts';

const CANONICAL_NAME = sh`set -- $(getent hosts "$(uname -n)"); echo "$2"`;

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
    const [current, canonical, systemd, filed] = await ask(
      host,
      outputOf(sh`uname -n`),
      outputOf(CANONICAL_NAME),
      holds(sh`[ -d /run/systemd/system ] && ${has('hostnamectl')}`),
      holds(sh`{ [ -e /etc/debian_version ] || [ -e /etc/alpine-release ]; }`),
    );
    const native = use ? ['alpine', 'debian', 'systemd'].includes(use) : systemd || filed;
    if (!native) throw new NotNative('hostname is native only with systemd, on Debian and on Alpine');
    const file = await TextFile.open(host, task, { path: '/etc/hostname', unsafe_writes: true });
    const permanent = /^[ \t]*([^\s#]+)/m.exec(file.text ?? '')?.[1] ?? '';
    if (current === name && permanent === name) return done(reportOf(name, canonical || current));
    const [before, after] = [stateOf(permanent === name ? current : permanent), stateOf(name)];
    return {
      kind: 'change',
      changes: [{ subject: { kind: 'setting', name: 'hostname' }, before, after, views: [{ of: 'text' }] }],
      predict: () => reportOf(name, canonical || current),
      async apply() {
        if (use === 'systemd' || (systemd && use !== 'alpine')) {
          const places = [...flag(permanent !== name, '--pretty', '--static'), '--transient'];
          await applySteps(host, [sh`hostnamectl ${places} set-hostname -- ${name}`]);
        } else {
          await applySteps(host, [sh`hostname -- ${name}`]);
          await file.edit(`${name}\n`).apply();
        }
        return reportOf(name, (await ask(host, outputOf(CANONICAL_NAME)))[0] || name);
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
