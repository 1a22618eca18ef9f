import { writeFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { EventData } from '../../shared/events.ts';
import { Drift } from '../report/drift.ts';
import { createJunitReport } from '../report/junit.ts';
import { printable } from '../report/paint.ts';
import { startForegroundRun } from '../runner/foreground.ts';
import { InputError } from '../values/errors.ts';
import { addLaunchOptions, type LaunchOptions, readLaunch } from './launch-options.ts';
import type { ListOptions } from './listing.ts';
import { output } from './output.ts';
import { followInTerminal } from './terminal.ts';

interface RunOptions extends LaunchOptions, ListOptions {
  gates?: 'wait';
  junit?: string;
  failOnDrift?: boolean;
}

/** Ansible gives no meaning to this exit code. */
const DRIFTED = 6;

export default function defineRun(command: Command): void {
  addLaunchOptions(command.argument('<playbook...>', 'files, or full names of playbooks in collections'))
    .addOption(new Option('--gates <mode>', 'wait for answers also without a terminal').choices(['wait']))
    .option('--junit <file>', 'also write the results as JUnit XML')
    .option('--fail-on-drift', `with --check: exit with ${DRIFTED} if the run would change something`)
    .option('--syntax-check', 'load the playbooks and run nothing')
    .option('--list-hosts', 'list the hosts of each play and run nothing')
    .option('--list-tasks', 'list the tasks and run nothing')
    .option('--list-tags', 'list the tags and run nothing')
    .action(async (playbooks: string[], options: RunOptions) => output.exit(await run(playbooks, options)));
}

async function run(playbooks: string[], options: RunOptions): Promise<number> {
  if (options.failOnDrift && !options.check) {
    throw new InputError('--fail-on-drift needs --check: without it, the run would change the hosts.', { exitCode: 2 });
  }
  const lists = options.syntaxCheck || options.listHosts || options.listTasks || options.listTags;
  const { launch, secrets, settings } = await readLaunch(playbooks, options, { connects: !lists });
  if (lists) return (await import('./listing.ts')).listPlaybooks(launch, secrets, options);

  const junit = options.junit === undefined ? undefined : { file: options.junit, report: createJunitReport() };
  // A file that cannot be written is better found before the run than after it. If the run is killed, it says so.
  if (junit) writeFileSync(junit.file, junit.report.xml());
  const drift = options.failOnDrift ? new Drift() : undefined;
  const listen = (event: EventData): void => {
    junit?.report.listen(event);
    drift?.add(event);
  };
  const listenMasked = junit || drift ? listen : undefined;
  const code = await followInTerminal(
    (terminal) => startForegroundRun(launch, secrets, { ...terminal, listenMasked }),
    { launch, settings, waitAtGates: options.gates === 'wait' },
  );
  if (junit) writeFileSync(junit.file, junit.report.xml());
  if (!drift?.hosts.size) return code;
  output.writeError(printable(`Drift: this run would change ${[...drift.hosts].sort().join(', ')}.\n`));
  return code || DRIFTED;
}
