import { dirname } from 'node:path';
import { Dict, isInt } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { resolveAction } from './action.ts';
import { EMPTY_CONTEXT, inFile, inherit, readVars, withKeyword } from './context.ts';
import { Entry, isText, kindOf, malformed } from './entry.ts';
import { PLAY_KEYWORDS, PROMPT_KEYWORDS } from './keywords.ts';
import { asHandlers, readSection, roleHandlers, roleNodes } from './nodes.ts';
import { playValidation } from './play-spec.ts';
import { openRole, readRoleList } from './roles.ts';
import { nothingGathered, type Session, type Site } from './site.ts';
import { implicitTask } from './task.ts';
import type { Context, Play, RoleUse, Task, VarsPrompt } from './types.ts';

/** What the `import_playbook` entries around a play give to it. */
export interface Imported extends Pick<Context, 'when' | 'tags' | 'collections'> {
  /** Innermost first: the outermost import wins. */
  readonly vars: readonly VarLayer[];
  readonly imports: readonly string[];
}

export const NOT_IMPORTED: Imported = { when: [], tags: [], collections: [], vars: [], imports: [] };

/** A site outside any task, for the file's own keywords. */
export function topSite(
  file: string,
  play: Pick<Play, 'vars' | 'varsFiles'>,
  context: Context,
  session: Session,
): Site {
  const gathered = nothingGathered();
  return {
    session,
    play: { ...play, directory: dirname(file), roles: gathered.roles },
    gathered,
    context,
    inHandlers: false,
    enclosingFiles: [],
    imports: [],
  };
}

export function readPlay(entry: Entry, file: string, imported: Imported, session: Session): Play {
  checkKeywords(entry);
  const vars = [...readVars(entry, 'play vars', session), ...imported.vars];
  const varsFiles = entry.items('vars_files');
  const { when, tags, collections } = imported;
  let context = inherit(inFile({ ...EMPTY_CONTEXT, when, tags, collections }, file), entry, undefined, session);
  if (entry.has('user')) context = withKeyword(context, 'remote_user', entry.get('user') ?? null);
  const site = topSite(file, { vars, varsFiles }, context, session);

  const opened = readRoleList(entry, 'roles', site, { collections: context.collections }).map((role) =>
    openRole(role, site),
  );
  const roles: RoleUse[] = site.gathered.roles;
  roles.push(...opened.map((role) => role.use));
  const roleTasks = opened.flatMap(roleNodes);
  const handlers = [
    ...opened.flatMap((role) => roleHandlers(role, [])),
    ...asHandlers(
      readSection(entry, 'handlers', { ...site, inHandlers: true, context: { ...context, when: [] } }),
      site,
    ),
  ];
  // Ansible reads the sections in this order, which decides that of imported roles and of their handlers.
  const preTasks = readSection(entry, 'pre_tasks', site);
  const postTasks = readSection(entry, 'post_tasks', site);
  const tasks = readSection(entry, 'tasks', site);
  // Facts are gathered and arguments checked whatever `--tags` says, unless the play has tags of its own.
  const first = context.tags.length > 0 ? context : { ...context, tags: ['always'] };
  const validation = playValidation(entry, file, first, site);
  return {
    position: entry.position,
    directory: site.play.directory,
    name: entry.text('name'),
    hosts: entry.get('hosts') ?? null,
    order: entry.get('order'),
    serial: entry.get('serial'),
    strategy: entry.get('strategy'),
    maxFailPercentage: entry.get('max_fail_percentage'),
    forceHandlers: entry.get('force_handlers'),
    gatherFacts: entry.get('gather_facts'),
    gatherTask: gatherTask(entry, withKeyword(first, 'run_once', false), session),
    vars,
    varsFiles,
    varsPrompt: readPrompts(entry),
    context,
    roles,
    preTasks: validation ? [validation, ...preTasks] : preTasks,
    tasks: [...roleTasks, ...tasks],
    postTasks,
    handlers: [...handlers, ...site.gathered.handlers],
  };
}

function checkKeywords(entry: Entry): void {
  if (!entry.has('hosts') && !entry.has('include') && !['tasks', 'roles'].some((key) => entry.has(key))) {
    const help = 'If this is a file of tasks, import it into a play with "import_tasks".';
    throw malformed('A play needs "hosts".', entry.position, help);
  }
  entry.allowOnly(PLAY_KEYWORDS, 'a play');
  if (entry.has('user') && entry.has('remote_user')) {
    throw malformed(
      '"user" is the old name of "remote_user", and the play has both.',
      entry.keyAt('user'),
      'Remove "user".',
    );
  }
  const hosts = entry.items('hosts');
  if (hosts.length === 0 || entry.get('hosts') === '') throw malformed('A play needs "hosts".', entry.keyAt('hosts'));
  for (const { value, position } of hosts) {
    if (!isText(value)) throw malformed(`A host pattern must be text, not ${kindOf(value)}.`, position);
  }
}

function gatherTask(entry: Entry, context: Context, session: Session): Task {
  const settings = session.settings.ansible.rules.dropsGatherSettings ? undefined : session.settings;
  return implicitTask({
    position: entry.position,
    name: 'Gathering Facts',
    spelling: 'gather_facts',
    action: resolveAction('gather_facts', [], session) ?? resolveAction('setup', [], session),
    args: Dict.of({
      gather_subset: entry.get('gather_subset') ?? settings?.gatherSubset,
      gather_timeout: entry.get('gather_timeout') ?? settings?.gatherTimeout,
      fact_path: entry.get('fact_path') ?? settings?.factPath,
    }),
    context,
  });
}

function readPrompts(play: Entry): VarsPrompt[] {
  return play.items('vars_prompt').map(({ value, position }) => {
    if (!(value instanceof Dict) || !value.has('name')) {
      throw malformed('Each entry of "vars_prompt" must be a mapping with a "name".', position);
    }
    const entry = new Entry(value, position);
    entry.allowOnly(PROMPT_KEYWORDS, '"vars_prompt"');
    const plain = (key: string): string | undefined =>
      entry.get(key) === undefined ? undefined : str(entry.get(key) ?? null);
    const saltSize = entry.get('salt_size');
    if (saltSize !== undefined && !isInt(saltSize)) throw entry.wrongKind('salt_size', 'a whole number');
    return {
      name: plain('name') ?? '',
      prompt: entry.get('prompt'),
      default: entry.get('default'),
      private: entry.flag('private') ?? true,
      confirm: entry.flag('confirm') ?? false,
      unsafe: entry.flag('unsafe') ?? false,
      encrypt: plain('encrypt'),
      salt: plain('salt'),
      saltSize: saltSize === undefined ? undefined : Number(saltSize),
    };
  });
}
