// Where a play is restarted or a block repeated, what had finished counts for nothing, so nobody asks what has become of it.
// A follow-up is the exception, also where an edit has made it hard to recognise.
import type { HostStep } from '../host-step.ts';
import { TASK } from '../journal/entries.ts';
import type { Continuation } from './continuation.ts';
import type { Course, Part } from './course.ts';
import { chosenBy, steeredBy, theChangeIn } from './follow-ups.ts';
import { judges } from './mentions.ts';
import type { EarlierStep, Precedent } from './precedents.ts';
import type { Told } from './told-changes.ts';

/** For a part that has never gone out under today's identity, and may be a finished follow-up under another. */
export function doubtOfFollowUp(
  at: HostStep,
  continuation: Continuation,
  step: EarlierStep | undefined,
  part: Part,
  usual: Course,
): Course | undefined {
  const { told, ledger } = continuation;
  const { frame } = at.step;
  if (!told.anyKept || frame.notBefore === 0 || at.step.kind !== 'task') return undefined;
  if (usual.kind !== 'run' || usual.why === 'asked-for' || usual.why === 'tagged') return undefined;
  const task = at.step.node;
  const found = step?.parts.get(part.part);
  if (found?.trace.sent || found?.acted || found?.relays) return undefined;
  if (task.context.tags.includes('repeat_on_continue')) return undefined;

  const own = steeredBy(at, continuation, part);
  const today = [...own, ...chosenBy(at, continuation, part, found), ...told.behind(at.host, frame)];
  const { doubt } = found?.trace ?? {};
  if (doubt !== undefined && today.length > 0)
    return { kind: 'doubtful', reason: doubt, disturbs: true, insists: own.length > 0 || judges(task) };
  // A step that is where it was, and that no change leads to, is no other step's successor.
  const mayBeAnother = today.length > 0 || frame.lineage.known(task).novel || (!step && ledger.outlines.lost.size > 0);
  const others = mayBeAnother ? candidates(at, continuation, step) : step ? [step] : [];
  const mayRelay = task.context.keywords.notify !== undefined && task.changedWhen.length > 0;
  for (const other of others) {
    const acted = mayRelay
      ? [...other.effective(), ...[...other.parts.values()].filter(({ relays }) => relays)]
      : other.effective();
    for (const precedent of acted) {
      if (!mayHaveBecome(at, continuation, other, precedent, other === step ? part : undefined)) continue;
      const isSeen = ({ kept, generation }: Told): boolean => kept && generation <= precedent.generation;
      const followed = [...today, ...told.readBy(precedent), ...told.readBy(other.parts.get('items'))].filter(isSeen);
      if (followed.length === 0) continue;
      const name = ledger.outlines.marksOf(other.node)[0]?.name;
      const which = other === step ? 'it' : name === undefined ? 'a step without a name' : `"${name}"`;
      const how = other === step ? ' for other items' : ', and this may be the same one';
      // Even a repeatable one may undo what the later follow-ups did, which are not repeated.
      const insists = own.some(isSeen) && (precedent.relays || precedent.trace.sent === 'repeatable');
      return {
        kind: 'doubtful',
        reason: `${which} had followed up ${theChangeIn(followed)}${how}`,
        disturbs: true,
        insists,
      };
    }
  }
  return undefined;
}

/** The step itself, and those that this run has yet to come to. */
function candidates(at: HostStep, { ledger }: Continuation, step: EarlierStep | undefined): EarlierStep[] {
  const owners = [ledger.ofHosts.get(at.host), ...ledger.ofBatches.values()];
  return owners.flatMap((steps) => steps?.all.filter((other) => other === step || !other.visited) ?? []);
}

/** `part` is given where `other` is this very step. */
function mayHaveBecome(
  { step: { frame, node } }: HostStep,
  { ledger: { outlines } }: Continuation,
  other: EarlierStep,
  { trace }: Precedent,
  part: Part | undefined,
): boolean {
  if (part?.part === 'items') return trace.part === TASK;
  if (part) return !part.parts?.includes(trace.part);
  const { id, novel = false, mark } = frame.lineage.known(node);
  // A handler has a turn at each flush.
  if (other.node === id) return !frame.handler && !frame.lineage.isParallel(trace.trail, frame.loops);
  const lost = outlines.lost.has(other.node);
  const sameName = mark.name !== undefined && mark.name === outlines.marksOf(other.node)[0]?.name;
  return (novel && (lost || sameName)) || (trace.text === mark.text && (novel || lost));
}
