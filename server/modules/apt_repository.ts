import { sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { UPDATE_OPTIONS, updateLists } from './apt/run.ts';
import { editSources, parseSource, suggestedName } from './apt/sources.ts';
import { defineModule, done } from './define.ts';
import { TextFile } from './files/text-file.ts';
import type { Work } from './files/work.ts';
import { runSteps } from './shell/steps.ts';
import { variable } from './shell/words.ts';
import { ModuleFailure, NotNative, StaleDecision, type TaskContext } from './types.ts';

const FOLDER = '/etc/apt/sources.list.d';

export default defineModule({
  options: {
    repo: { type: 'str', required: true },
    state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
    filename: { type: 'str' },
    mode: { type: 'raw' },
    update_cache: { type: 'bool', default: true, aliases: ['update-cache'] },
    ...UPDATE_OPTIONS,
    // These are for PPAs, which are bridged, and for a library that Playhead does not need.
    codename: { type: 'str' },
    validate_certs: { type: 'bool', default: true },
    install_python_apt: { type: 'bool', default: true },
  },
  repeatable: true,
  async decide(args, host, task) {
    const { repo, state } = args;
    if (repo.startsWith('ppa:')) throw new NotNative('a PPA is not native');
    const wanted = parseSource(repo);
    if (!wanted?.enabled) throw new ModuleFailure(`Invalid repository string: ${repo}`);
    const name = `${args.filename || suggestedName(wanted.source)}.list`;
    const before = await readSources(host);
    const edits = editSources(
      before,
      wanted.source,
      state === 'present',
      name.includes('/') ? name : `${FOLDER}/${name}`,
    );

    const paths = [...edits.keys()];
    const data = {
      repo,
      state,
      sources_added: paths.filter((path) => !before.get(path)),
      sources_removed: paths.filter((path) => edits.get(path) === ''),
    };
    if (edits.size === 0) return done({ data });

    const works: Work<unknown>[] = [];
    for (const [path, text] of edits) {
      // As in Ansible, `mode` is only for a file that gets a new line.
      const listed = before
        .get(path)
        ?.split('\n')
        .some((line) => parseSource(line)?.source === wanted.source);
      const file = await TextFile.open(host, task, {
        path,
        mode: listed ? undefined : (args.mode ?? (before.has(path) ? undefined : '0644')),
      });
      const old = file.text ?? '';
      if (before.has(path) && old !== before.get(path)) throw new StaleDecision({ kind: 'path', name: path });
      // The file for a new source may lie where apt does not look, or have been made meanwhile.
      const whole = before.has(path)
        ? text
        : (editSources(new Map([[path, old]]), wanted.source, true, path).get(path) ?? old);
      works.push(whole ? file.edit(whole) : file.remove());
    }
    const changes = works.flatMap((work) => work.changes);
    if (changes.length === 0) return done({ data: { ...data, sources_added: [] } });
    return {
      kind: 'change',
      changes: changes.map((change) => {
        const [beforeHeader, afterHeader] = [change.before, change.after].map((side) =>
          side ? change.subject.name : '/dev/null',
        );
        return { ...change, views: [{ of: 'text', beforeHeader, afterHeader }] };
      }),
      predict: () => ({ data }),
      async apply() {
        for (const work of works) await work.apply();
        try {
          if (args.update_cache) await updateLists(host, task, args);
        } catch (error) {
          if (!(error instanceof ModuleFailure)) throw error;
          // A source that does not work would break every later task, and pass for present in the next run.
          for (const [path, written] of edits) {
            const inverse = (text: string): string =>
              editSources(new Map([[path, text]]), wanted.source, state !== 'present', path).get(path) ?? text;
            await undo(host, task, path, (text) => (text === written ? (before.get(path) ?? '') : inverse(text)));
          }
          throw error;
        }
        return { data };
      },
    };
  },
});

/** Deciding afresh would take the source for present, so an edit that loses a race is tried again here. */
async function undo(host: Host, task: TaskContext, path: string, restored: (text: string) => string): Promise<void> {
  const file = await TextFile.open(host, task, { path });
  const text = restored(file.text ?? '');
  try {
    await (text ? file.edit(text) : file.remove()).apply();
  } catch (error) {
    if (!(error instanceof StaleDecision)) throw error;
    await undo(host, task, path, restored);
  }
}

async function readSources(host: Host): Promise<Map<string, string>> {
  const { name, word } = variable();
  const output = await runSteps(host, "read apt's sources", [
    sh`[ -d /etc/apt ] || { echo 'the host has no apt' >&2; exit 1; }`,
    sh`for ${name} in /etc/apt/sources.list ${FOLDER}/*.list; do`,
    sh`[ -f ${word} ] || continue; printf '%s\0' ${word}; cat ${word}; printf '\0'; done`,
  ]);
  return new Map(
    [...bytesToText(output).matchAll(/([^\0]*)\0([^\0]*)\0/gy)].map(([, path = '', text = '']) => [path, text]),
  );
}
