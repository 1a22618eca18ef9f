import type { LaunchSettings, RunSummary } from '../../../shared/api.ts';
import { confineLaunch } from '../../runs/confine.ts';
import type { LaunchSecrets } from '../../runs/launch.ts';
import { MASK } from '../../runs/masking/masker.ts';
import { type Author, createRun } from '../../runs/new-run.ts';
import { prepareResume, requireSecrets, toLaunchSecrets } from '../../runs/resume.ts';
import { requeueRun } from '../../store/lifecycle.ts';
import { Refusal } from '../../store/refusal.ts';
import { findRun, readShownLaunch, type ShownLaunch } from '../../store/runs.ts';
import { hostsOfRun } from '../../store/search.ts';
import type { Handlers, Services } from '../context.ts';
import { launchSettings } from '../requests.ts';

/** A run's settings as a request would give them, or the reason why none could. */
export function settingsForRelaunch(
  origin: RunSummary['origin'],
  shown: ShownLaunch,
  directory: string,
): LaunchSettings | string {
  if (origin === 'import') return 'it was imported';
  if (shown.directory !== directory) return `it ran in ${shown.directory}, which is not this project`;
  if (JSON.stringify(shown.settings).includes(MASK)) return 'its settings held a secret, which was not kept';
  const { playbooks, ...rest } = shown.settings;
  const given = Object.entries(rest).filter(
    ([name, value]) => name in launchSettings.shape || (Array.isArray(value) ? value.length > 0 : value !== false),
  );
  const playbook = Array.isArray(playbooks) && playbooks.length === 1 ? playbooks[0] : undefined;
  const { data } = launchSettings.safeParse({ ...Object.fromEntries(given), playbook });
  return data ?? 'it has options that only the command line offers';
}

async function launch(
  { store, dispatcher, directory }: Services,
  settings: LaunchSettings,
  secrets: LaunchSecrets,
  author: Omit<Author, 'origin'>,
): Promise<{ id: string }> {
  if (settings.workerLabel) await dispatcher.checkLabel(settings.workerLabel);
  const confined = await confineLaunch(directory, settings);
  const id = await store.db
    .transaction()
    .execute((transaction) => createRun(store, transaction, confined, secrets, { ...author, origin: 'server' }));
  await dispatcher.dispatch(id, secrets);
  return { id };
}

export const launchingRoutes = {
  async 'POST /runs'(call) {
    const { vaultPassword, connectionPassword, becomePassword, ...settings } = call.body;
    const secrets = toLaunchSecrets({ vaultPassword, connectionPassword, becomePassword });
    call.reply.code(201);
    return launch(call, settings, secrets, { by: call.principal.name });
  },

  async 'POST /runs/:id/relaunch'(call) {
    const { store, directory, body } = call;
    const { id, origin } = await findRun(store.db, call.params.id);
    const shown = await readShownLaunch(store, id);
    const settings = settingsForRelaunch(origin, shown, directory);
    if (typeof settings === 'string') throw new Refusal('conflict', `Run ${id} cannot be launched again: ${settings}.`);
    const known = new Set(await hostsOfRun(store.db, id));
    const stranger = body.hosts?.find((host) => !known.has(host));
    if (stranger !== undefined) throw new Refusal('invalid', `The host ${stranger} took no part in run ${id}.`);
    const secrets = toLaunchSecrets(body);
    requireSecrets(shown.needs, secrets);
    const changed = {
      ...settings,
      check: body.check ?? settings.check,
      limit: body.hosts?.join(',') ?? settings.limit,
    };
    call.reply.code(201);
    return launch(call, changed, secrets, { by: call.principal.name, relaunchOf: id });
  },

  async 'POST /runs/:id/resume'({ store, dispatcher, params: { id }, body, principal }) {
    const secrets = await prepareResume(store, id, async (_needs, labels) => toLaunchSecrets(body, labels));
    await store.db.transaction().execute((transaction) => requeueRun(transaction, id, principal.name));
    await dispatcher.dispatch(id, secrets);
    return { id };
  },
} satisfies Partial<Handlers>;
