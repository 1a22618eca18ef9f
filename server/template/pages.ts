import { InputError } from '../values/errors.ts';
import { iterate } from '../values/iterate.ts';
import { Method } from '../values/method.ts';
import { PyObject, type Value } from '../values/model.ts';
import { repr } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { deeper } from './budget.ts';
import { printed } from './finish.ts';
import { Frame, type Page, type Program } from './frame.ts';
import { capture } from './macro.ts';
import type { Output } from './output.ts';

/** Renders a template, and after it those that it extends, with `top` for their top-level names. */
export function renderPage(program: Program, top: Frame, output: Output): Page {
  const page: Page = { top, blocks: new Map(), parent: undefined, imported: new Set() };
  const { muted } = output;
  top.page = page;
  function render({ blocks, body }: Program): void {
    for (const [name, block] of blocks) page.blocks.set(name, [...(page.blocks.get(name) ?? []), block]);
    body(top, output);
    const { parent } = page;
    page.parent = undefined;
    output.muted = muted;
    if (parent) deeper(() => render(parent));
  }
  render(program);
  return page;
}

/** Every frame of a template with statements lies in a page. */
export function pageOf(frame: Frame): Page {
  if (!frame.page) throw new InputError("'self' is undefined outside a template with blocks.");
  return frame.page;
}

/** Renders the block of that name from the template `generation` steps above the youngest. */
export function renderBlock(name: string, generation: number, around: Frame, output: Output): void {
  const blocks = pageOf(around).blocks.get(name) ?? [];
  const block = blocks[generation];
  if (!block || (block.required && generation === 0)) throw new InputError(`Required block '${name}' not found`);
  const frame = around.child();
  frame.set('super', blockFunction(name, generation + 1, around));
  block.body(frame, output);
}

class BlockFunction extends Method {
  constructor(
    private readonly block: string,
    private readonly generation: number,
    private readonly around: Frame,
  ) {
    super(block, () => capture((frame, output) => renderBlock(block, generation, frame, output), around));
  }
  override attribute(name: string): Value | undefined {
    return name === 'super' ? blockFunction(this.block, this.generation + 1, this.around) : undefined;
  }
}

function blockFunction(name: string, generation: number, around: Frame): Value {
  if (pageOf(around).blocks.get(name)?.[generation]) return new BlockFunction(name, generation, around);
  return new Undefined(`there is no ${generation > 0 ? 'parent ' : ''}block called '${name}'.`);
}

/** `self`, whose attributes are the page's blocks. */
export class Self extends PyObject {
  readonly typeName = 'TemplateReference';
  constructor(private readonly page: Page) {
    super();
  }
  repr(): string {
    return '<TemplateReference>';
  }
  override attribute(name: string): Value {
    return blockFunction(name, 0, this.page.top);
  }
}

/** What `import` gives: the names that a template sets at its top level. */
export class ImportedTemplate extends PyObject {
  readonly typeName = 'TemplateModule';
  private readonly output: Output;
  private readonly page: Page;

  constructor(program: Program, top: Frame) {
    super();
    this.output = top.rendering.newOutput();
    this.page = deeper(() => renderPage(program, top, this.output));
  }
  repr(): string {
    return '<TemplateModule>';
  }
  override str(): string {
    return printed(this.output.result() ?? '');
  }
  override attribute(name: string): Value | undefined {
    return name.startsWith('_') || this.page.imported.has(name) ? undefined : this.page.top.locals?.get(name);
  }
}

/** The top frame of a template that is included or imported from `frame`. */
export function topFrame(frame: Frame, withContext: boolean): Frame {
  return withContext ? frame.child() : new Frame(frame.rendering, undefined, true);
}

/** The template of that name, or the first that exists of a list. */
export function findTemplate(names: Value, frame: Frame): Program | undefined {
  for (const name of typeof names === 'string' || names === null ? [names] : iterate(names)) {
    const program = typeof name === 'string' ? frame.rendering.load(name) : undefined;
    if (program) return program;
  }
  return undefined;
}

export function requireTemplate(names: Value, frame: Frame): Program {
  const program = findTemplate(names, frame);
  if (program) return program;
  throw new InputError(
    `${repr(names)} not found in search path: ${[...new Set(frame.rendering.searchPath)].join(', ')}`,
  );
}
