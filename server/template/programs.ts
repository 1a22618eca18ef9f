import type { Settings } from '../config/settings.ts';
import { compileWhole } from './compile-expression.ts';
import { compileStatements, type Place } from './compile-statement.ts';
import type { Program } from './frame.ts';
import type { Token } from './lexer.ts';
import { MUTATORS } from './methods/containers.ts';
import { type Parsed, type ParseOptions, parseExpressionAsTemplate, parseTemplate } from './parse.ts';
import type { TemplatePlugins } from './types.ts';

/** Keeps what was used lately: when the newer half is full, the older half is dropped. */
class ProgramCache {
  private static readonly HALF = 4_000_000;
  private static readonly WEIGHT_OF_AN_ENTRY = 200;
  private newer = new Map<string, Program>();
  private older = new Map<string, Program>();
  private weight = 0;

  constructor(private readonly make: (key: string) => Program) {}

  get(key: string, make = this.make): Program {
    const known = this.newer.get(key);
    if (known) return known;
    const program = this.older.get(key) ?? make(key);
    if (this.weight > ProgramCache.HALF) [this.older, this.newer, this.weight] = [this.newer, new Map(), 0];
    this.weight += key.length + ProgramCache.WEIGHT_OF_AN_ENTRY;
    this.newer.set(key, program);
    return program;
  }
}

/** Compiles templates and expressions, each once. */
export class Programs {
  readonly templates = new ProgramCache((text) => this.template(text, {}));
  readonly expressions = new ProgramCache((text) => this.compile(parseExpressionAsTemplate(text), 'lookups'));
  readonly conditions = new ProgramCache((text) => this.compile(parseExpressionAsTemplate(text), 'everywhere'));
  private ownFilters: Set<string | undefined> | undefined;

  constructor(
    private readonly plugins: TemplatePlugins,
    private readonly settings: Settings,
  ) {}

  file(text: string, options: ParseOptions): Program {
    // No template inside YAML starts with a lone surrogate, so files can share the cache.
    const key = `\ud800${JSON.stringify(options)}${text}`;
    return this.templates.get(key, () => this.template(text, options));
  }

  private template(text: string, options: ParseOptions): Program {
    return this.compile(
      parseTemplate(text, {
        ...options,
        extensions: this.settings.jinjaExtensions,
        strictHeader: this.settings.ansible.rules.checksTemplateHeaders,
      }),
      'lookups',
      false,
    );
  }

  private compile(
    { body, source, syntax, tokens, reads }: Parsed,
    embedding: Place['embedding'],
    asExpression = true,
  ): Program {
    const { plugins, settings } = this;
    const place: Place = {
      source,
      plugins,
      optional: false,
      embedding: settings.allowEmbeddedTemplates ? embedding : 'nowhere',
      blocks: new Map(),
    };
    const [first] = body;
    const [only, ...others] = body.length === 1 && first?.kind === 'output' ? first.values : [];
    const bare =
      (asExpression || settings.ansible.rules.nativeTemplates) &&
      only &&
      others.length === 0 &&
      source.position(0) === undefined;
    const hasTags = tokens.some(({ type }) => type === 'tagStart');
    const rereads = hasTags || new Set(reads).size < reads.length;
    return {
      body: compileStatements(bare ? [] : body, place),
      expression: bare ? compileWhole(only, place) : undefined,
      blocks: place.blocks,
      syntax,
      hasTags,
      mutates: tokens.some(mayMutate) || (rereads && this.namesForeignFilter(tokens)),
      rereads,
    };
  }

  /** A filter that is not Playhead's own may change its arguments. */
  private namesForeignFilter(tokens: readonly Token[]): boolean {
    return tokens.some((token, index) => {
      if (token.text !== '|' || typeof token.value === 'string') return false;
      let last = index + 1;
      while (tokens[last + 1]?.text === '.') last += 2;
      return !(this.ownFilters ??= new Set(
        [...this.plugins.filters.names()].map((name) => name.split('.').at(-1)),
      )).has(tokens[last]?.text);
    });
  }
}

/** Whether a token names a method that changes things, or brings in a template or a call that might. */
function mayMutate(token: Token, index: number, tokens: readonly Token[]): boolean {
  const before = tokens[index - 1];
  if (typeof token.value === 'string') return MUTATORS.has(token.value);
  if (before?.type === 'tagStart') return ['include', 'import', 'from', 'extends'].includes(token.text);
  return before?.text === '.' ? MUTATORS.has(token.text) : before?.text === ']' && token.text === '(';
}
