import { taskTitle } from '../playbook/names.ts';
import type { Task } from '../playbook/types.ts';
import { asBoolean } from '../values/compare.ts';
import { InputError, UndefinedError } from '../values/errors.ts';
import { TemplateText } from '../values/model.ts';
import { str } from '../values/repr.ts';
import type { Batch } from './batch.ts';
import type { Row } from './journal/entries.ts';
import type { Step } from './steps.ts';

const ASKED_ABOUT = { items: 'loop', next: 'loop', attempts: 'until', until: 'until', 'take-up': 'failed earlier' };

/** Opens the row of a step in the log. As in Ansible, its name is rendered for the first host alone. */
export function startRow(batch: Batch, step: Step, firstHost: string, declined?: true): Row {
  const { run } = batch;
  const { node, frame } = step;
  return run.journal.decide('row', batch.placeOf(frame), () => {
    // A vars file that cannot be read ends the run before the row opens.
    if (batch.play.varsFiles.length > 0) batch.scope(firstHost, step);
    const title = titleOf(batch, step, firstHost);
    const number = run.nextRow();
    const action = step.kind === 'task' ? actionOf(batch, step, step.node, firstHost) : 'block';
    const check = asBoolean(node.context.keywords.check_mode ?? run.world.options.check);
    run.world.recording.emit({
      type: 'task.started',
      task: number,
      step: frame.lineage.identity(node, run.world.fingerprint),
      name: title,
      action,
      position: node.position,
      iterations: frame.iterations.length > 0 ? [...frame.iterations] : undefined,
      section: frame.section,
      handler: frame.handler && true,
      bridged: run.world.actions.isBridged(action) || undefined,
      check: check || undefined,
      declined,
    });
    return { number, title };
  });
}

function actionOf(batch: Batch, step: Step, { action, spelling, context }: Task, host: string): string {
  if (action !== undefined) return action;
  const name = spelling instanceof TemplateText ? renderName(batch, step, host, spelling) : spelling;
  return batch.run.world.actions.resolve(name, { collections: context.collections, folders: [] }) ?? name;
}

export function renderedName(batch: Batch, step: Step, host: string): string | undefined {
  const { name } = step.node;
  if (!(name instanceof TemplateText)) return name;
  return (step.kind === 'task' ? batch.handlers.nameFor(step.node) : undefined) ?? renderName(batch, step, host, name);
}

export function titleOf(batch: Batch, step: Step, host: string): string {
  const rendered = renderedName(batch, step, host);
  if (step.kind === 'task') return taskTitle(step.node, rendered);
  return `${rendered ?? 'block'} (${ASKED_ABOUT[step.question.ask]})`;
}

/**
 * A name never fails its task: as in Ansible, a numbered note stands for each part that cannot be rendered. Before 2.19
 * such a name stays as it is written.
 */
function renderName(batch: Batch, step: Step, host: string, name: TemplateText): string {
  const scope = batch.scope(host, step);
  let errors = 0;
  const render = (text: TemplateText, inParts: boolean): string => {
    try {
      return str(batch.run.world.templar.resolve(text, scope) ?? '');
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!batch.run.world.settings.ansible.rules.lazyTemplates) return name.source;
      if (!inParts || !(error instanceof UndefinedError)) return `<< error ${++errors} - ${error.message} >>`;
      return text.source.replace(/\{\{.*?\}\}/gs, (part) => render(new TemplateText(part, text.position), false));
    }
  };
  return render(name, true);
}
