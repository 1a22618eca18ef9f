import type { Position } from '../../../shared/position.ts';
import type { Expression } from '../../template/ast.ts';
import { parseTemplate } from '../../template/parse.ts';
import { ifItLoads } from '../../values/errors.ts';
import type { Value } from '../../values/model.ts';
import { shortName } from '../../values/plugin-names.ts';
import type { Finding } from '../rule.ts';
import type { Snippet } from '../snippets.ts';
import { type CallSite, changeOfCall, changeOfSequence } from '../upgrade/calls.ts';
import { type Change, type Found, noticesOf } from '../upgrade/change.ts';
import { evaluatedBy } from './evaluated.ts';
import { searchPathOf, type Survey, type Visit } from './survey.ts';
import type { TemplateFile } from './template-files.ts';

/** The part of the rule `upgrade` that needs template files, or the values of a call's arguments. */
export function upgradeOfCalls(survey: Survey): Finding[] {
  return survey.settings.ansible.rules.nativeTemplates ? [] : noticesOf(changes(survey), survey.files);
}

function* changes(survey: Survey): Iterable<Found> {
  const { visits, variables, snippets, templates, values, settings } = survey;
  const { rules } = settings.ansible;
  const seen = new Set<Value>();
  const read = new Set<TemplateFile>();

  function* within(found: Snippet[], visit: Visit): Iterable<Found> {
    const valuesOf = (node: Expression): Value[] => values.ofExpression(node, visit).map(({ value }) => value);
    const site: CallSite = { rules, searchPath: searchPathOf(visit), valuesOf };
    for (const { text, expressions, position } of found) {
      yield [changeOfHeader(text), position];
      for (const node of expressions) yield [changeOfCall(node, site), position];
    }
    for (const { family } of [...templates.ofTask(visit), ...found.flatMap((one) => templates.ofSnippet(one, visit))]) {
      for (const file of family) {
        if (!file.parsed || read.has(file)) continue;
        read.add(file);
        const { source, body } = file.parsed;
        if (file === family[0]) yield [changeOfHeader(source.text), source.position(0)];
        for (const { node, offset } of placed(body)) yield [changeOfCall(node, site), source.position(offset)];
      }
    }
  }

  for (const visit of visits) {
    const { context, loop } = visit.task;
    const own = context.vars.flatMap(({ vars }) => snippets.ofValue(vars, [], seen));
    yield* within([...evaluatedBy(visit.task, survey), ...own], visit);
    if (loop?.source.kind === 'lookup' && shortName(loop.source.lookup) === 'sequence') {
      const terms = [loop.source.terms].flat().flatMap((term) => values.of(term, loop.position, visit));
      yield [
        changeOfSequence(
          terms.map(({ value }) => value),
          { rules },
        ),
        loop.position,
      ];
    }
  }
  for (const vars of variables) {
    const found = snippets.ofValue(vars, [], seen);
    const visit = found.length > 0 && (visitOfRole(found[0]?.position, visits) ?? visits[0]);
    if (visit) yield* within(found, visit);
  }
}

function visitOfRole(position: Position | undefined, visits: readonly Visit[]): Visit | undefined {
  return visits.find(({ task: { context } }) => context.role && position?.file.startsWith(`${context.role.path}/`));
}

/** Each expression with the start of the innermost statement that holds it. */
function placed(tree: object, offset = 0): { node: Expression; offset: number }[] {
  const here = 'offset' in tree && typeof tree.offset === 'number' ? tree.offset : offset;
  const own = 'kind' in tree && /^(?:attribute|call|filter)$/.test(String(tree.kind)) && !('body' in tree);
  const children = Object.values(tree).filter((child): child is object => typeof child === 'object' && child !== null);
  return [
    ...(own ? [{ node: tree as Expression, offset: here }] : []),
    ...children.flatMap((child) => placed(child, here)),
  ];
}

function changeOfHeader(text: string): Change | undefined {
  const [header] = /^#jinja2:.*\n/.exec(text) ?? [];
  const parses = (strictHeader: boolean): boolean =>
    ifItLoads(() => parseTemplate(header ?? '', { strictHeader })) !== undefined;
  return header && parses(false) && !parses(true) ? HEADER : undefined;
}

const HEADER: Change = [
  'this header fails over an unknown key, or a switch that is no boolean',
  'Remove the key, or write True or False without quotes. So far "False" in quotes has meant True.',
];
