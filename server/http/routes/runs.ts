import { cancelRun } from '../../supervision/supervise.ts';
import { whyNotContinuable } from '../../queue/continue.ts';
import { holdRun } from '../../store/commands.ts';
import { readOpenGates } from '../../store/gates.ts';
import { deleteRun } from '../../store/retention.ts';
import { readShownLaunch, summarise } from '../../store/runs.ts';
import { listRuns } from '../../store/search.ts';
import { launcherIn, projectsOf } from '../../team/accounts/principal.ts';
import { nameOfSecret, readRepeatable } from '../../team/again.ts';
import type { Definitions } from '../route.ts';

export const runRoutes = {
  'GET /runs': {
    access: 'signed-in',
    handle: ({ store, query, principal }) =>
      listRuns(store, query, projectsOf(principal), { id: principal.id, projects: launcherIn(principal) }),
  },

  'GET /runs/:id': {
    access: 'launcher',
    scope: 'run',
    async handle({ store, projects, run: row }) {
      const run = summarise(row);
      const shown = await readShownLaunch(store, run.id);
      const again = readRepeatable(run, shown, await projects.sourceOf(run.project));
      const open = run.status === 'running' ? [] : await readOpenGates(store.db, run.id);
      return {
        ...run,
        // An answer counts from when it is accepted, a moment before the runner reads it.
        status: run.status === 'waiting' && open.length === 0 ? 'running' : run.status,
        openGates: open.map(
          ({
            run: _run,
            playbook: _playbook,
            project: _project,
            barred: _barred,
            interrupted: _interrupted,
            ...gate
          }) => gate,
        ),
        directory: shown.directory,
        launch: shown.settings,
        needs: shown.needs,
        relaunchable: typeof again !== 'string',
        notRelaunchable: typeof again === 'string' ? again : undefined,
        secretValues: typeof again === 'string' ? [] : again.withheld.map(nameOfSecret),
        relaunchOf: shown.relaunchOf,
        leftOut: row.left_out === null ? undefined : JSON.parse(row.left_out),
        notContinuable: whyNotContinuable(row),
      };
    },
  },

  'DELETE /runs/:id': {
    access: 'admin',
    scope: 'run',
    audit: () => 'deleted the run',
    async handle({ store, run }) {
      await deleteRun(store, run.id);
      return {};
    },
  },

  'POST /runs/:id/cancel': {
    access: 'operator',
    scope: 'run',
    audit: ({ body }) => `cancelled the run${body.force ? ' by force' : ''}`,
    async handle({ store, run, body, principal }) {
      await cancelRun(store, run.id, principal.name, body.force);
      return {};
    },
  },

  'POST /runs/:id/hold': {
    access: 'operator',
    scope: 'run',
    audit: () => 'held the run',
    async handle({ store, run, principal }) {
      await holdRun(store, run.id, principal.name);
      return {};
    },
  },
} satisfies Partial<Definitions>;
