import type { Value } from '../values/model.ts';
import { Undefined } from '../values/undefined.ts';
import { Markup } from './filters/markup.ts';
import { GLOBALS } from './globals.ts';
import { isInert } from './lazy.ts';
import type { LookupContext } from './lookup.ts';
import { OMIT_TEXT } from './older/variables.ts';
import type { Output } from './output.ts';
import type { Syntax } from './syntax.ts';

export type Evaluate = (frame: Frame) => Value;
export type Execute = (frame: Frame, output: Output) => void;

export interface Block {
  readonly body: Execute;
  readonly required: boolean;
}

/** A compiled template. */
export interface Program {
  readonly body: Execute;
  readonly blocks: ReadonlyMap<string, Block>;
  readonly syntax: Syntax;
  /** Set where the whole template is one expression. */
  readonly expression: Evaluate | undefined;
  /** It has statements, such as `if`. */
  readonly hasTags: boolean;
  /** It may call a method that changes a list or dict. */
  readonly mutates: boolean;
  /** It may read a variable twice, and must then see the same value. */
  readonly rereads: boolean;
}

/** One rendering of a template, with all that it includes. */
export interface Rendering extends LookupContext {
  /** A variable of the scope, made lazy. */
  variable(name: string): Value | undefined;
  /** Renders a template that stands in a string inside an expression. */
  embedded(source: string): Value;
  /** A template file for `include`, `import` and `extends`. */
  load(name: string): Program | undefined;
  readonly searchPath: readonly string[];
  /** For the template itself, and for each macro and `set` block in it. */
  newOutput(): Output;
}

/** A template together with those that it extends. */
export interface Page {
  readonly top: Frame;
  /** For each name, the block of the youngest template first. */
  readonly blocks: Map<string, Block[]>;
  /** What `extends` named, until it is rendered. */
  parent: Program | undefined;
  /** The top-level names that came by `import`, and are not passed on. */
  readonly imported: Set<string>;
}

/** The names that a template has set, in one of its nested scopes. */
export class Frame {
  locals: Map<string, Value> | undefined;
  page: Page | undefined;
  /** The locals whose text is escaped already. */
  private escaped: Set<string> | undefined;

  constructor(
    readonly rendering: Rendering,
    private readonly parent?: Frame,
    /** Inside a template that was imported without context, the scope's variables are out of sight. */
    private readonly isolated = false,
  ) {
    this.page = parent?.page;
  }

  child(): Frame {
    return new Frame(this.rendering, this, this.isolated);
  }

  /** A frame with the names as they are now, which later assignments do not reach. */
  snapshot(): Frame {
    const copy = new Frame(this.rendering, this.parent?.snapshot(), this.isolated);
    copy.page = this.page;
    copy.locals = this.locals && new Map(this.locals);
    copy.escaped = this.escaped && new Set(this.escaped);
    return copy;
  }

  set(name: string, value: Value): void {
    (this.locals ??= new Map()).set(name, value instanceof Markup ? value.text : value);
    if (value instanceof Markup) (this.escaped ??= new Set()).add(name);
    else this.escaped?.delete(name);
  }

  isEscaped(name: string): boolean {
    return this.locals?.has(name) ? (this.escaped?.has(name) ?? false) : (this.parent?.isEscaped(name) ?? false);
  }

  /** Whether the name is a variable that holds no template, so that nothing in it has been escaped. */
  isPlainData(name: string): boolean {
    if (this.locals?.has(name)) return false;
    return this.parent ? this.parent.isPlainData(name) : isInert(this.rendering.scope.get(name) ?? null);
  }

  get(name: string): Value {
    let value = this.locals?.get(name);
    for (let outer = this.parent; outer && value === undefined; outer = outer.parent) value = outer.locals?.get(name);
    if (value === undefined && !this.isolated) value = this.rendering.variable(name);
    if (value !== undefined) return value;
    if (name === 'omit' && !this.rendering.settings.ansible.rules.nativeTemplates) return OMIT_TEXT;
    return GLOBALS.get(name) ?? new Undefined(`'${name}' is undefined`, [], name);
  }
}
