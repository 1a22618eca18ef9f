import { normalize } from 'node:path/posix';
import { sh } from '../transport/sh.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { defineModule } from './define.ts';
import { pathChange, pathState } from './files/path-change.ts';
import { parseStat, pathInfo } from './files/stat.ts';
import { printStat } from './shell/dialects.ts';
import { runSteps } from './shell/steps.ts';
import { expandingWord, textWord, variable } from './shell/words.ts';

export default defineModule({
  options: {
    state: { type: 'str', choices: ['file', 'directory'], default: 'file' },
    path: { type: 'path' },
    prefix: { type: 'str', default: 'ansible.' },
    suffix: { type: 'str', default: '' },
  },
  repeatable: false,
  decide: (args, host) => ({
    kind: 'unpredictable',
    async apply() {
      const { name, word } = variable();
      const own = args.prefix + crypto.randomUUID().slice(0, 8) + args.suffix;
      const output = await runSteps(host, `make a temporary ${args.state}`, [
        args.path === undefined
          ? sh`for ${name} in "$TMPDIR" "$TEMP" "$TMP" /tmp /var/tmp /usr/tmp "$PWD"; do [ -d ${word} ] && [ -w ${word} ] && break; done`
          : sh`${name}=${expandingWord(args.path)}`,
        sh`case ${word} in /*) ;; *) ${name}=$PWD/${word};; esac`,
        // A prefix may be a path, even one from the root.
        sh`${name}=${own.startsWith('/') ? sh`` : sh`\${${name}%/}/`}${textWord(own)}`,
        args.state === 'file' ? sh`umask 077; set -C; true >${word}; chmod 600 ${word}` : sh`mkdir -m 700 ${word}`,
        sh`printf '%s\0' ${word}; ${printStat(word)}`,
      ]);
      const [made = '', line = ''] = bytesToText(output).split('\0');
      const [path, stat] = [normalize(made), parseStat(line)];
      return {
        changed: true,
        changes: [pathChange(path, undefined, pathState(stat))],
        data: { path, ...pathInfo(stat) },
      };
    },
  }),
});
