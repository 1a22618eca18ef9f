import { didYouMean } from '../values/errors.ts';
import type { Branch, Expression, MacroDefinition, PluginCall, Statement, StatementBody, Target } from './ast.ts';
import { ExpressionParser, isConstantName } from './expression-parser.ts';
import type { Token } from './lexer.ts';
import type { Source } from './syntax.ts';

/** The tags that need one of Jinja's extensions. */
const EXTENSIONS = new Map([
  ['do', 'jinja2.ext.do'],
  ['break', 'jinja2.ext.loopcontrols'],
  ['continue', 'jinja2.ext.loopcontrols'],
]);

/** Jinja's grammar of statements. */
export class StatementParser extends ExpressionParser {
  /** The tags that are open, outermost first. */
  private readonly open: string[] = [];
  private readonly blockNames = new Set<string>();
  /** Where each stands among the `reads`. */
  private readonly scopedBlocks: number[] = [];
  private readonly tags = new Map<string, (offset: number) => StatementBody>([
    ['if', (offset) => this.if(offset)],
    ['for', () => this.for()],
    ['set', () => this.set()],
    ['with', () => this.with()],
    ['filter', () => ({ kind: 'filter', filters: this.filters([this.filterCall()]), body: this.closed('filter') })],
    ['macro', () => ({ kind: 'macro', macro: this.macro(this.variable(), this.parameters(), 'macro') })],
    ['call', () => this.callBlock()],
    ['block', () => this.block()],
    ['extends', () => ({ kind: 'extends', template: this.expression() })],
    ['include', () => this.include()],
    ['import', () => this.import()],
    ['from', () => this.from()],
    ['print', () => this.print()],
    ['autoescape', () => this.autoescape()],
    ['do', () => ({ kind: 'do', value: this.tuple() })],
    ['break', () => this.jump('break')],
    ['continue', () => this.jump('continue')],
  ]);

  constructor(
    tokens: readonly Token[],
    source: Source,
    /** The extensions that are switched on; undefined allows all. */
    private readonly extensions: readonly string[] | undefined,
  ) {
    super(tokens, source);
  }

  /** Statements up to one of the tags named, whose name is then the current token; without any, up to the end. */
  statements(enders: readonly string[] = []): Statement[] {
    const opened = this.current.offset;
    const body: Statement[] = [];
    while (this.current.type !== 'end') {
      const { type, text, offset } = this.next();
      if (type === 'text') body.push({ kind: 'text', text, offset });
      else if (type === 'outputStart') {
        body.push({ kind: 'output', values: [this.tuple()], offset });
        this.expectType('outputEnd');
      } else if (enders.some((ender) => this.at(ender))) return body;
      else {
        body.push({ ...this.tag(offset, enders), offset });
        this.expectType('tagEnd');
      }
    }
    if (enders.length > 0) this.fail(`Unexpected end of template: '${enders.at(-1)}' is missing.`, undefined, opened);
    return body;
  }

  private tag(offset: number, enders: readonly string[]): StatementBody {
    const name = this.name();
    const parse = this.tags.get(name);
    const extension = EXTENSIONS.get(name);
    if (extension && this.extensions?.includes(extension) === false) {
      this.fail(`Encountered unknown tag '${name}'.`, `Add ${extension} to jinja2_extensions in ansible.cfg.`, offset);
    }
    if (!parse) {
      const ending = enders.length > 0 ? ` The open block ends with '${enders.at(-1)}'.` : '';
      this.fail(
        `Encountered unknown tag '${name}'.${ending}`,
        didYouMean(name, [...this.tags.keys(), ...enders]),
        offset,
      );
    }
    this.open.push(name);
    const statement = this.nested(() => parse(offset));
    this.open.pop();
    return statement;
  }

  private jump(kind: 'break' | 'continue'): StatementBody {
    const around = this.open.findLast((tag) => ![kind, 'if', 'with', 'autoescape'].includes(tag));
    if (around !== 'for') this.fail(`'${kind}' outside loop`);
    return { kind };
  }

  private body(...enders: string[]): Statement[] {
    this.skip(':');
    this.expectType('tagEnd');
    return this.statements(enders);
  }

  private closed(tag: string): Statement[] {
    const body = this.body(`end${tag}`);
    this.next();
    return body;
  }

  private if(start: number): StatementBody {
    const branches: Branch[] = [];
    let offset = start;
    do {
      branches.push({ offset, condition: this.tuple(false), body: this.body('elif', 'else', 'endif') });
      offset = this.current.offset;
    } while (this.skip('elif'));
    return { kind: 'if', branches, otherwise: this.next().text === 'else' ? this.closed('if') : [] };
  }

  private for(): StatementBody {
    const target = this.target(false);
    if (assigns(target, 'loop')) this.fail("Can't assign to special loop variable in for-loop target");
    this.expect('in');
    const items = this.tuple(false);
    const condition = this.skip('if') ? this.expression() : undefined;
    const recursive = this.skip('recursive');
    const before = this.reads.length;
    const body = this.body('else', 'endfor');
    const hasLoop = recursive || this.reads.includes('loop', before);
    const otherwise = this.next().text === 'else' ? this.closed('for') : [];
    return { kind: 'for', target, items, condition, recursive, hasLoop, body, otherwise };
  }

  private set(): StatementBody {
    const target = this.target(true);
    if (this.skip('=')) return { kind: 'set', target, value: this.tuple() };
    return { kind: 'setBlock', target, filters: this.filters([]), body: this.closed('set') };
  }

  private filters(filters: PluginCall[]): PluginCall[] {
    while (this.skip('|')) filters.push(this.filterCall());
    return filters;
  }

  private with(): StatementBody {
    const bindings: [Target, Expression][] = [];
    while (this.current.type !== 'tagEnd') {
      if (bindings.length > 0) this.expect(',');
      const target = this.target(false);
      this.expect('=');
      bindings.push([target, this.expression()]);
    }
    return { kind: 'with', bindings, body: this.closed('with') };
  }

  /** Ansible's output is never escaped, so all that remains of the tag is its scope. */
  private autoescape(): StatementBody {
    this.expression();
    return { kind: 'with', bindings: [], body: this.closed('autoescape') };
  }

  private print(): StatementBody {
    const values = [this.expression()];
    while (this.skip(',')) values.push(this.expression());
    return { kind: 'output', values };
  }

  private target(namespaces: boolean): Target {
    const first = this.singleTarget(namespaces);
    if (!this.at(',')) return first;
    const items = [first];
    while (this.skip(',') && !this.at('in') && !this.at(')')) items.push(this.singleTarget(namespaces));
    return { kind: 'tuple', items };
  }

  private singleTarget(namespaces: boolean): Target {
    if (this.skip('(')) {
      const target = this.nested(() => this.target(namespaces));
      this.expect(')');
      return target;
    }
    const name = this.variable();
    return namespaces && this.skip('.') ? { kind: 'namespace', name, attribute: this.name() } : { kind: 'name', name };
  }

  private variable(): string {
    if (isConstantName(this.current.text)) this.fail(`can't assign to '${this.current.text}'`);
    return this.name();
  }

  private parameters(): MacroDefinition['parameters'] {
    let optional = false;
    this.expect('(');
    return this.separated(')', () => {
      const name = this.variable();
      const fallback = this.skip('=') ? this.expression() : undefined;
      if (optional && !fallback) this.fail('non-default argument follows default argument');
      optional = fallback !== undefined;
      return { name, fallback };
    });
  }

  private macro(name: string, parameters: MacroDefinition['parameters'], tag: string): MacroDefinition {
    const before = this.reads.length;
    const body = this.closed(tag);
    return { name, parameters, body, reads: new Set(this.reads.slice(before)) };
  }

  private callBlock(): StatementBody {
    const parameters = this.at('(') ? this.parameters() : [];
    const call = this.expression();
    if (call.kind !== 'call') this.fail('expected call');
    return { kind: 'callBlock', call, caller: this.macro('caller', parameters, 'call') };
  }

  private block(): StatementBody {
    const name = this.name();
    if (this.blockNames.has(name)) this.fail(`block '${name}' defined twice`);
    this.blockNames.add(name);
    const [scoped, required] = [this.skip('scoped'), this.skip('required')];
    if (scoped) this.scopedBlocks.push(this.reads.push('loop'));
    const before = this.reads.length;
    const body = this.closed('block');
    // A block that is not scoped cannot see the `loop` around it, so naming it there does not make one.
    if (!scoped && !this.scopedBlocks.some((at) => at > before)) {
      this.reads.push(...this.reads.splice(before).filter((read) => read !== 'loop'));
    }
    if (required && body.some((statement) => statement.kind !== 'text' || statement.text.trim() !== '')) {
      this.fail('Required blocks can only contain comments or whitespace');
    }
    this.skip(name);
    return { kind: 'block', name, scoped, required, body };
  }

  private include(): StatementBody {
    const template = this.expression();
    const ignoreMissing = this.skip('ignore');
    if (ignoreMissing) this.expect('missing');
    return { kind: 'include', template, ignoreMissing, withContext: this.context() ?? true };
  }

  private import(): StatementBody {
    const template = this.expression();
    this.expect('as');
    return { kind: 'import', template, alias: this.variable(), withContext: this.context() ?? false };
  }

  private from(): StatementBody {
    const template = this.expression();
    const names: { name: string; alias: string }[] = [];
    this.expect('import');
    do {
      if (this.at('context', this.peek())) break;
      const name = this.variable();
      if (name.startsWith('_')) this.fail('names starting with an underline can not be imported');
      names.push({ name, alias: this.skip('as') ? this.variable() : name });
    } while (this.skip(','));
    return { kind: 'from', template, names, withContext: this.context() ?? false };
  }

  private context(): boolean | undefined {
    const given = this.skip('with') ? true : this.skip('without') ? false : undefined;
    if (given !== undefined) this.expect('context');
    return given;
  }
}

function assigns(target: Target, name: string): boolean {
  return target.kind === 'tuple' ? target.items.some((item) => assigns(item, name)) : target.name === name;
}
