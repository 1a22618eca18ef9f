import type { Value } from '../values/model.ts';

/** Where a node starts in the template's text, whose line endings are all `\n`. */
interface Placed {
  offset: number;
}

export interface Arguments {
  positional: Expression[];
  keywords: [string, Expression][];
  /** `*list` */
  spread?: Expression;
  /** `**dict` */
  spreadKeywords?: Expression;
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**';
export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

/** `| name(args)` or `is name(args)`, apart from what it is applied to. */
export interface PluginCall extends Placed {
  name: string;
  args: Arguments;
}

export type Expression =
  | { kind: 'constant'; value: Value }
  | { kind: 'name'; name: string }
  | { kind: 'list' | 'tuple' | 'concat'; items: Expression[] }
  | { kind: 'dict'; pairs: [Expression, Expression][] }
  | { kind: 'attribute'; object: Expression; name: string }
  | { kind: 'item'; object: Expression; key: Expression }
  | { kind: 'slice'; object: Expression; start: Expression; stop: Expression; step: Expression }
  | Call
  | { kind: 'filter' | 'test'; input: Expression; call: PluginCall }
  | { kind: 'not' | 'negate' | 'positive'; operand: Expression }
  | { kind: 'and' | 'or'; left: Expression; right: Expression }
  | { kind: 'arithmetic'; operator: ArithmeticOperator; left: Expression; right: Expression }
  | { kind: 'compare'; first: Expression; rest: [ComparisonOperator, Expression][] }
  | { kind: 'conditional'; condition: Expression; whenTrue: Expression; whenFalse: Expression | undefined };

export interface Call {
  kind: 'call';
  callee: Expression;
  args: Arguments;
}

/** What `set`, `for` and `with` assign to. */
export type Target =
  | { kind: 'name'; name: string }
  | { kind: 'tuple'; items: Target[] }
  | { kind: 'namespace'; name: string; attribute: string };

export interface MacroDefinition {
  name: string;
  parameters: { name: string; fallback: Expression | undefined }[];
  body: Statement[];
  /** The names that the body reads: a macro takes `varargs`, `kwargs` and `caller` only if it does. */
  reads: ReadonlySet<string>;
}

export interface Branch extends Placed {
  condition: Expression;
  body: Statement[];
}

export type StatementBody =
  | { kind: 'text'; text: string }
  | { kind: 'output'; values: Expression[] }
  | { kind: 'if'; branches: Branch[]; otherwise: Statement[] }
  | {
      kind: 'for';
      target: Target;
      items: Expression;
      condition: Expression | undefined;
      recursive: boolean;
      /** Jinja makes `loop` only for a body that names it, so an included template alone does not see it. */
      hasLoop: boolean;
      body: Statement[];
      otherwise: Statement[];
    }
  | { kind: 'break' | 'continue' }
  | { kind: 'do'; value: Expression }
  | { kind: 'set'; target: Target; value: Expression }
  | { kind: 'setBlock'; target: Target; filters: PluginCall[]; body: Statement[] }
  | { kind: 'filter'; filters: PluginCall[]; body: Statement[] }
  | { kind: 'with'; bindings: [Target, Expression][]; body: Statement[] }
  | { kind: 'macro'; macro: MacroDefinition }
  | { kind: 'callBlock'; call: Call; caller: MacroDefinition }
  | { kind: 'block'; name: string; scoped: boolean; required: boolean; body: Statement[] }
  | { kind: 'extends'; template: Expression }
  | { kind: 'include'; template: Expression; ignoreMissing: boolean; withContext: boolean }
  | { kind: 'import'; template: Expression; alias: string; withContext: boolean }
  | { kind: 'from'; template: Expression; names: { name: string; alias: string }[]; withContext: boolean };

export type Statement = StatementBody & Placed;

export type StatementOf<Kind extends Statement['kind']> = Extract<Statement, { kind: Kind }>;
