import { dirname } from 'node:path';
import type { Position } from '../../shared/position.ts';
import { Dict, PyObject, TemplateText, type Value, VaultText } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { activity, enter, leave } from './budget.ts';
import { decide } from './conditions.ts';
import { located } from './failures.ts';
import { defined, finish, finishMembers, type Leaf, printed, storable } from './finish.ts';
import { settled } from './lazy.ts';
import { Failed } from './markers.ts';
import { decideByTruth } from './older/conditions.ts';
import { keep, keepThoseOf, releaseAll } from './older/kept-text.ts';
import type { TextStyle } from './older/text-output.ts';
import { plainVariable, withOmits, renderedWhole } from './older/variables.ts';
import { holdsTemplate } from './parse.ts';
import { Programs } from './programs.ts';
import {
  bind,
  type Environment,
  renderText,
  runProgram,
  type TemplarOptions,
  withTrailingNewlines,
} from './rendering.ts';
import { DEFAULT_SYNTAX, type Syntax } from './syntax.ts';
import type { RenderOptions, Scope, Templar } from './types.ts';
import { decrypted, gathered, traced } from './vault-trail.ts';

export function createTemplar(options: TemplarOptions): Templar {
  const programs = new Programs(options.plugins, options.settings);
  const { rules } = options.settings.ansible;

  function resolveItems(value: Value, scope: Scope, end: typeof finishMembers = finish): Value {
    if (typeof value !== 'object' || value === null) return value;
    const leaf: Leaf = (object, depth) => {
      if (object instanceof VaultText) return traced(undefined, false, () => decrypted(object, object.decrypt()));
      if (!(object instanceof TemplateText)) return storable(object);
      if (activity.depth === 1) {
        releaseAll();
        activity.escaped = undefined;
      }
      try {
        const { source, position } = object;
        const complete = depth === 0 ? end : finish;
        return traced(object, false, () => complete(renderText(environment, source, position, scope), leaf, depth));
      } catch (error) {
        throw located(error, object.position);
      }
    };
    return at(undefined, () => (value instanceof PyObject ? leaf(value, 0) : gathered(() => finish(value, leaf))));
  }

  function renderFile<Result extends Value>(
    source: string,
    scope: Scope,
    given: RenderOptions,
    style: TextStyle,
    end: (value: Value) => Result,
  ): Result {
    const [file, syntax] = [given.file, syntaxOf(given)];
    // Ansible leaves a file without template syntax exactly as it is, its line endings too.
    if (!holdsTemplate(source, syntax ?? DEFAULT_SYNTAX)) return end(source);
    return at({ file, line: 1, column: 1 }, () => {
      const program = programs.file(source, { file, syntax });
      return traced(undefined, false, () => {
        const value = runProgram(environment, program, scope, {
          searchPath: [...given.searchPath, dirname(file)],
          style,
        });
        // From 2.19 the last line ends as the task says, whatever the header does.
        const { newlineSequence } = rules.nativeTemplates ? given : program.syntax;
        return end(withTrailingNewlines(value, source, newlineSequence));
      });
    });
  }

  /** What the `template` lookup gave before 2.19. */
  function renderOlderValue(source: string, scope: Scope, given: RenderOptions): Value {
    const { convert = true, native = false } = given;
    const plain = plainVariable(source, scope);
    const { jinjaNative } = options.settings;
    const style = jinjaNative && native ? 'literals' : convert ? 'containers' : 'text';
    const value = plain === undefined ? renderFile(source, scope, given, style, (result) => result) : plain;
    if (style === 'literals' || plain === null) return value;
    if (jinjaNative || plain !== undefined || !convert) return keep(str(value));
    return value;
  }

  function read(name: string, scope: Scope): Value | undefined {
    const raw = scope.get(name);
    if (raw === undefined) return undefined;
    if (!rules.nativeTemplates) keepThoseOf(name, scope);
    const bound = bind(environment, raw, name, scope);
    const value = rules.lazyTemplates ? bound : renderedWhole(bound);
    scope.observe?.(name, value);
    return value;
  }

  const templar: Templar = {
    resolve: rules.nativeTemplates ? resolveItems : (value, scope) => withOmits(resolveItems(value, scope)),
    resolveItems,
    resolveArguments(value, scope) {
      const given = resolveItems(value, scope, finishMembers);
      if (rules.nativeTemplates) return given;
      if (!(given instanceof Dict)) return withOmits(given);
      return new Dict(given.entries().map(([name, member]) => [name, withOmits(member)]));
    },
    settled,
    variable(name, scope) {
      const value = read(name, scope);
      return value instanceof Failed ? value.fail() : value;
    },
    member(name, scope) {
      if (rules.lazyTemplates) return read(name, scope);
      const value = templar.variable(name, scope);
      if (!(value instanceof Undefined)) return value;
      const partly = finish(scope.get(name) ?? null, (object) => {
        const rendered = bind(environment, object, name, scope);
        return rendered instanceof Undefined && !(rendered instanceof Failed) ? object.str() : rendered;
      });
      scope.observe?.(name, partly);
      return partly;
    },
    evaluate(expression, scope, position) {
      if (!rules.nativeTemplates) return resolveItems(new TemplateText(`{{ ${expression} }}`, position), scope);
      return at(position, () =>
        traced(undefined, false, () =>
          finish(runProgram(environment, programs.expressions.get(expression), scope), storable),
        ),
      );
    },
    condition(condition, scope, given) {
      const position = (condition instanceof TemplateText ? condition.position : undefined) ?? given;
      return at(position, () =>
        traced(undefined, false, () =>
          (rules.booleanConditions ? decide : decideByTruth)(environment, condition, scope, position),
        ),
      );
    },
    render(source, scope, given) {
      // Before 2.19 a file goes through Jinja, which makes its line endings alike, even without template syntax.
      if (!rules.nativeTemplates && !holdsTemplate(source, syntaxOf(given) ?? DEFAULT_SYNTAX)) {
        return source.replace(/\r\n?|\n/g, given.newlineSequence ?? '\n');
      }
      return renderFile(source, scope, given, 'text', (value) => printed(value ?? ''));
    },
    renderValue: (source, scope, given) =>
      rules.nativeTemplates
        ? renderFile(source, scope, given, 'text', (value) => finish(value, defined))
        : renderOlderValue(source, scope, given),
  };
  const environment: Environment = { ...options, templar, programs };
  return templar;
}

/** Does a piece of work within one budget, and places its errors. */
function at<Result>(position: Position | undefined, work: () => Result): Result {
  enter();
  try {
    return work();
  } catch (error) {
    throw located(error, position);
  } finally {
    leave();
  }
}

function syntaxOf({
  file: _file,
  searchPath: _searchPath,
  convert: _convert,
  native: _native,
  ...given
}: RenderOptions): Syntax | undefined {
  const set = Object.entries(given).filter(([, value]) => value !== undefined);
  return set.length === 0 ? undefined : { ...DEFAULT_SYNTAX, ...Object.fromEntries(set) };
}
