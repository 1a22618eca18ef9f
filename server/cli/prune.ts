import type { Command } from 'commander';
import { applyRetention, type Retention } from '../store/retention.ts';
import { withStore } from '../store/store.ts';
import { InputError } from '../values/errors.ts';
import { output } from './output.ts';
import { addRetentionOptions } from './retention-options.ts';

export default function definePrune(command: Command): void {
  addRetentionOptions(command).action(async (retention: Retention) => {
    if (retention.keepDays === undefined && retention.keepRuns === undefined) {
      throw new InputError('Say what to keep, with --keep-days or --keep-runs.', { exitCode: 2 });
    }
    const deleted = await withStore((store) => applyRetention(store, retention));
    output.write(`Deleted ${deleted} ${deleted === 1 ? 'run' : 'runs'}.\n`);
  });
}
