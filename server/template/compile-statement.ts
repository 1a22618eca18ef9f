import { truthy } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { iterate } from '../values/iterate.ts';
import type { Value } from '../values/model.ts';
import { repr } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import type { MacroDefinition, PluginCall, Statement, StatementOf, Target } from './ast.ts';
import { deeper } from './budget.ts';
import {
  compileCall,
  compileChain,
  compileExpression,
  compilePluginCall,
  type Surroundings,
} from './compile-expression.ts';
import { located } from './failures.ts';
import type { Block, Evaluate, Execute, Frame } from './frame.ts';
import { Loop } from './loop.ts';
import { type CompiledMacro, capture, Macro } from './macro.ts';
import { Namespace } from './objects.ts';
import { makesText } from './older/kept-text.ts';
import { vetPiece } from './older/vetting.ts';
import { findTemplate, ImportedTemplate, pageOf, renderBlock, renderPage, requireTemplate, topFrame } from './pages.ts';
import { unmarked } from './plugins.ts';

export interface Place extends Surroundings {
  /** Collects the template's blocks. */
  readonly blocks: Map<string, Block>;
}

type Assign = (frame: Frame, value: Value) => void;

export function compileStatements(statements: readonly Statement[], place: Place): Execute {
  const steps = statements.map((statement) => compileStatement(statement, place));
  return (frame, output) => {
    let index = 0;
    try {
      for (; index < steps.length && !output.jump; index++) steps[index]?.(frame, output);
    } catch (error) {
      throw located(error, place.source.position(statements[index]?.offset ?? 0));
    }
  };
}

/** Only `if` shares the scope around it. Whatever opens a new one also checks its filters' names at once. */
function scoped(place: Place): Place {
  return { ...place, optional: false };
}

function compileStatement(node: Statement, place: Place): Execute {
  switch (node.kind) {
    case 'text':
      return (_, output) => {
        if (!output.muted) output.writeMade(node.text);
      };
    case 'output': {
      const writes = node.values.map((value) => write(compileExpression(value, place), makesText(value)));
      return (frame, output) => {
        for (const one of writes) one(frame, output);
      };
    }
    case 'if':
      return compileIf(node, { ...place, optional: true });
    case 'for':
      return compileFor(node, place);
    case 'break':
    case 'continue':
      return (_, output) => {
        output.jump = node.kind;
      };
    case 'do': {
      const evaluate = compileExpression(node.value, place);
      return (frame) => void evaluate(frame);
    }
    case 'set':
      return set(node.target, compileChain(node.value, place));
    case 'setBlock':
      return set(node.target, filtered(node.body, node.filters, scoped(place)));
    case 'filter':
      return write(filtered(node.body, node.filters, scoped(place)));
    case 'with':
      return compileWith(node, place);
    case 'macro': {
      const macro = compileMacro(node.macro, scoped(place));
      return (frame) => frame.set(macro.name, new Macro(macro, frame));
    }
    case 'callBlock': {
      const [call, caller] = [compileCall(node.call, place), compileMacro(node.caller, scoped(place))];
      return write((frame) => call(frame, new Macro(caller, frame)));
    }
    case 'block':
      place.blocks.set(node.name, { body: compileStatements(node.body, scoped(place)), required: node.required });
      return (frame, output) => {
        if (!output.muted) renderBlock(node.name, 0, node.scoped ? frame : pageOf(frame).top, output);
      };
    case 'extends':
      return compileExtends(compileExpression(node.template, place));
    case 'include':
      return compileInclude(node, compileExpression(node.template, place));
    case 'import':
    case 'from':
      return compileImport(node, compileExpression(node.template, place));
  }
}

function write(value: Evaluate, made = false): Execute {
  return (frame, output) => {
    if (output.muted) return;
    const piece = vetPiece(value(frame));
    if (made) output.writeMade(piece);
    else output.write(piece);
  };
}

function set(target: Target, value: Evaluate): Execute {
  const assign = compileTarget(target);
  return (frame) => assign(frame, value(frame));
}

function compileTarget(target: Target): Assign {
  if (target.kind === 'name') return (frame, value) => frame.set(target.name, value);
  if (target.kind === 'namespace') {
    return (frame, value) => {
      const namespace = frame.get(target.name);
      if (!(namespace instanceof Namespace)) throw new InputError('cannot assign attribute on non-namespace object');
      namespace.attributes.set(target.attribute, unmarked(value));
    };
  }
  const assigns = target.items.map(compileTarget);
  return (frame, value) => {
    const items = iterate(value);
    if (items.length !== assigns.length) {
      const amount = items.length > assigns.length ? 'too many' : 'not enough';
      throw new InputError(`${amount} values to unpack (expected ${assigns.length}, got ${items.length})`);
    }
    assigns.forEach((assign, index) => assign(frame, items[index] ?? null));
  };
}

function filtered(statements: Statement[], calls: PluginCall[], place: Place): Evaluate {
  const body = compileStatements(statements, place);
  const filters = calls.map((call) => compilePluginCall('filter', call, place));
  return (frame) => {
    const inner = frame.child();
    return unmarked(filters.reduce((value, apply) => apply(value, inner), capture(body, inner)));
  };
}

function compileIf(node: StatementOf<'if'>, place: Place): Execute {
  const branches = node.branches.map(({ condition, body, offset }) => {
    const evaluate = compileExpression(condition, place);
    function holds(frame: Frame): boolean {
      try {
        return truthy(evaluate(frame));
      } catch (error) {
        throw located(error, place.source.position(offset));
      }
    }
    return { holds, body: compileStatements(body, place) };
  });
  const otherwise = compileStatements(node.otherwise, place);
  return (frame, output) => (branches.find(({ holds }) => holds(frame))?.body ?? otherwise)(frame, output);
}

function compileFor(node: StatementOf<'for'>, place: Place): Execute {
  const [items, assign] = [compileExpression(node.items, place), compileTarget(node.target)];
  const condition = node.condition && compileExpression(node.condition, scoped(place));
  const [body, otherwise] = [
    compileStatements(node.body, scoped(place)),
    compileStatements(node.otherwise, scoped(place)),
  ];

  function over(source: Value, depth: number): Execute {
    return (outer, output) => {
      function frameOf(item: Value): Frame {
        const frame = outer.child();
        assign(frame, item);
        return frame;
      }
      const loop = new Loop(
        iterate(source),
        condition && ((item) => truthy(condition(frameOf(item)))),
        depth,
        node.recursive ? (children) => capture(over(children, depth + 1), outer) : undefined,
      );
      // In Jinja, a round that ends by `break` or `continue` does not count against `else`.
      let completed = false;
      for (let item = loop.advance(); item !== undefined; item = loop.advance()) {
        const frame = frameOf(item);
        if (node.hasLoop) frame.set('loop', loop);
        body(frame, output);
        const { jump } = output;
        output.jump = undefined;
        if (jump === 'break') break;
        completed ||= !jump;
      }
      if (!completed) otherwise(outer.child(), output);
    };
  }
  return (frame, output) => over(items(frame), 0)(frame, output);
}

function compileWith(node: StatementOf<'with'>, place: Place): Execute {
  const bindings = node.bindings.map(([target, value]) => [compileTarget(target), compileChain(value, place)] as const);
  const body = compileStatements(node.body, scoped(place));
  return (frame, output) => {
    const inner = frame.child();
    for (const [assign, value] of bindings) assign(inner, value(frame));
    body(inner, output);
  };
}

function compileMacro({ name, parameters, body, reads }: MacroDefinition, place: Place): CompiledMacro {
  return {
    name,
    reads,
    parameters: parameters.map(({ name, fallback }) => ({
      name,
      fallback: fallback && compileExpression(fallback, place),
    })),
    body: compileStatements(body, place),
  };
}

function compileExtends(template: Evaluate): Execute {
  return (frame, output) => {
    const page = pageOf(frame);
    if (frame !== page.top) throw new InputError('cannot use extend from a non top-level scope');
    if (page.parent) throw new InputError('extended multiple times');
    page.parent = requireTemplate(template(frame), frame);
    output.muted = true;
  };
}

function compileInclude(node: StatementOf<'include'>, template: Evaluate): Execute {
  return (frame, output) => {
    const program = (node.ignoreMissing ? findTemplate : requireTemplate)(template(frame), frame);
    if (program) deeper(() => renderPage(program, topFrame(frame, node.withContext), output));
  };
}

function compileImport(node: StatementOf<'import' | 'from'>, template: Evaluate): Execute {
  return (frame) => {
    const file = template(frame);
    const imported = new ImportedTemplate(requireTemplate(file, frame), topFrame(frame.snapshot(), node.withContext));
    function bind(alias: string, value: Value): void {
      frame.set(alias, value);
      if (frame === frame.page?.top) frame.page.imported.add(alias);
    }
    if (node.kind === 'import') return bind(node.alias, imported);
    for (const { name, alias } of node.names) {
      const value = imported.attribute(name);
      bind(alias, value === undefined ? new Undefined(`the template ${repr(file)} does not export '${name}'`) : value);
    }
  };
}
