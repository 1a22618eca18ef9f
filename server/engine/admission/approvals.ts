import { type EnvironmentName, isSameEnvironment, someOf } from '../../../shared/approval.ts';
import type { ApprovalAsked } from '../../../shared/events.ts';
import type { Question } from '../gates/gates.ts';
import type { Run } from '../run.ts';
import type { Environment, FileDigest, Protection, Snapshot } from './protection.ts';

type Occasion = ApprovalAsked['occasion'];
export type WaitingStep = ApprovalAsked['at'];

/** One approval gate, as the journal has it. The first brings the files, and later ones their edits. */
export interface ApprovalRequest {
  asked: ApprovalAsked;
  files?: Snapshot;
  edits?: FileDigest[];
}

function questionOf(approval: ApprovalAsked): Question {
  const { occasion, environments, hosts, edited = [], at } = approval;
  const names = environments.map(({ name }) => name).join(' and ');
  const where = names && ` in ${names}`;
  const step = at ? `"${at.name}"` : 'The next step';
  const prompts: Record<Occasion, string> = {
    start: `No task runs until it is approved. It addresses ${hosts.length} host${hosts.length === 1 ? '' : 's'}${where}.`,
    'real-step': `${step} has check_mode: false, so it runs for real${where} although this is a check run. Once approved, so do all later steps that have it.`,
    joined: `The run is about to reach ${someOf(hosts)}${where}, which none of its plays addressed at the start. Once approved, it may reach any host there.`,
    protected: `The run was under way when ${someOf(hosts)} came to need approval${where}. No further step goes out there until it is approved.`,
    edited: `Changed since the run was approved: ${someOf(edited)}. ${step} waits until the edits are approved.`,
  };
  const what =
    occasion === 'edited' ? 'the edited files' : occasion === 'real-step' ? 'real steps in this check run' : 'this run';
  const title = `Approve ${what}${names && ` for ${names}`}`;
  if (occasion === 'edited') return { title, prompt: prompts.edited, approval };
  const since = edited.length > 0 ? ` Changed since the run that it continues was approved: ${someOf(edited)}.` : '';
  return { title, prompt: prompts[occasion] + since, approval };
}

/** Environments with the same approvers share a gate. Without any there is one, for the second person. */
function byApprovers(environments: readonly Environment[]): Environment[][] {
  const groups = new Map<string, Environment[]>();
  for (const environment of environments) {
    const key = JSON.stringify([environment.project, environment.approvers.toSorted()]);
    groups.set(key, [...(groups.get(key) ?? []), environment]);
  }
  return groups.size > 0 ? [...groups.values()] : [[]];
}

const nameOf = ({ project, name }: EnvironmentName): EnvironmentName => ({ project, name });

/** What a run has been allowed, and the gates at which it asks for more. Its caller asks one thing at a time. */
export class Approvals {
  private readonly by = new Set<string>();
  private readonly environments: EnvironmentName[] = [];
  private requests = 0;

  constructor(
    private readonly run: Run,
    private readonly protection: Protection,
  ) {}

  get given(): boolean {
    return this.by.size > 0;
  }

  covers(environment: EnvironmentName): boolean {
    return this.environments.some((each) => isSameEnvironment(each, environment));
  }

  /** After a resume: takes the answers again, and waits on at a gate that had none. */
  async recall(): Promise<void> {
    const { journal } = this.run;
    const inherited = journal.recall('approved-earlier', []);
    if (inherited) await this.take(inherited.by, inherited.environments, { files: inherited.files });
    for (const [, request] of journal.recallAll('approval')) await this.put(request);
  }

  /** Sees to it that the run is approved for these environments. Tells whether it had to wait. */
  async obtain(
    needed: readonly Environment[],
    occasion: Occasion,
    hosts: readonly string[],
    at?: WaitingStep,
  ): Promise<boolean> {
    const lacking = (): Environment[] => needed.filter((each) => each.approval && !this.covers(each));
    const suffices = (): boolean => lacking().length === 0 && (this.given || !this.protection.secondPerson);
    if (suffices()) return false;
    await this.protection.guard(lacking().map(nameOf));
    if (!this.given) await this.inherit();
    if (suffices()) return false;
    const changed = this.given ? [] : await this.protection.changedSinceEarlier();
    const edited = changed.length > 0 ? changed : undefined;
    for (const group of byApprovers(lacking())) {
      const files = this.given ? undefined : this.protection.files.snapshot();
      await this.ask({ asked: { occasion, environments: group.map(nameOf), hosts: [...hosts], edited, at }, files });
    }
    return true;
  }

  /** `all` are today's environments, which say who approves. */
  async obtainForEdits(all: readonly Environment[], hosts: readonly string[], at: WaitingStep): Promise<void> {
    const { files } = this.protection;
    for (let edits = files.edits(); edits.length > 0; edits = files.edits()) {
      const groups = byApprovers(all.filter((each) => each.approval && this.covers(each)));
      const edited = edits.map(([path]) => path);
      for (const group of groups) {
        const asked: ApprovalAsked = {
          occasion: 'edited',
          environments: group.map(nameOf),
          hosts: [...hosts],
          edited,
          at,
        };
        await this.protection.showEdits(edits);
        await this.ask({ asked, edits: group === groups.at(-1) ? edits : undefined });
      }
    }
  }

  private async inherit(): Promise<void> {
    const earlier = await this.protection.earlier();
    if (!earlier) return;
    const { of, by, environments, files } = earlier;
    this.run.journal.record('approved-earlier', [], { by, environments, files });
    this.run.world.recording.emit({ type: 'run.approved', by, of });
    await this.take(by, environments, { files });
  }

  private ask(request: ApprovalRequest): Promise<void> {
    this.run.journal.record('approval', [this.requests + 1], request);
    return this.put(request);
  }

  /** An answer other than `continue` cancels the run, so that this rejects. */
  private async put(request: ApprovalRequest): Promise<void> {
    const { by } = await this.run.gates.ask(['approval', ++this.requests], questionOf(request.asked));
    await this.take([by], request.asked.environments, request);
  }

  private async take(
    by: readonly string[],
    environments: readonly EnvironmentName[],
    { files, edits = [] }: Omit<ApprovalRequest, 'asked'>,
  ): Promise<void> {
    const { protection } = this;
    if (files) protection.files.cover(files);
    protection.files.accept(edits);
    await protection.keep({
      by: [...new Set([...this.by, ...by])],
      environments: [...this.environments, ...environments],
      files: protection.files.covered(),
    });
    for (const name of by) this.by.add(name);
    this.environments.push(...environments.filter((each) => !this.covers(each)));
    this.run.gates.guarded = true;
  }
}
