import type { World } from '../engine/world.ts';
import type { CallContext } from '../template/types.ts';
import { gathered } from '../template/vault-trail.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { Dict, TemplateText, Tuple, type Value } from '../values/model.ts';
import { shortName } from '../values/plugin-names.ts';
import type { Workspace } from './workspace.ts';

/** Calls the lookup behind a `with_NAME` loop. */
export function createLoopLookup(
  workspace: Workspace,
  hooks: Pick<CallContext, 'warn' | 'secret'>,
): World['loopLookup'] {
  const { plugins, templar, files, settings } = workspace;
  const find = <Plugin>(
    table: { find(name: string): Plugin | undefined; names(): Iterable<string> },
    name: string,
  ): Plugin => {
    const plugin = table.find(name);
    if (plugin) return plugin;
    throw new InputError(`There is no plugin "${name}".`, { help: didYouMean(name, table.names()) });
  };
  const itemsOf: World['loopLookup'] = (name, given, scope) => {
    const written = trimmed(given);
    const lookup = find(plugins.lookups, name);
    const terms: Value = lookup.acceptsUndefined ? written : templar.resolveItems(written, scope);
    const byKeys =
      terms instanceof Dict && shortName(name) === 'items' && !settings.ansible.rules.loopsTakeTermsAsGiven;
    const items = lookup(byKeys ? terms.keys() : [untupled(terms)].flat(), new Map(), {
      ...hooks,
      templar,
      scope,
      files: scope.files ?? files,
      settings,
      filter: (filter) => find(plugins.filters, filter),
      test: (test) => find(plugins.tests, test),
    });
    scope.handled?.(items);
    return items.map(untupled);
  };
  return (name, written, scope) => gathered(() => itemsOf(name, written, scope));
}

/** Ansible drops the space around a loop's text before it renders that, so `"{{ list }} "` is still a list. */
function trimmed(value: Value): Value {
  if (typeof value === 'string') return value.trim();
  if (!(value instanceof TemplateText) || value.source === value.source.trim()) return value;
  return new TemplateText(value.source.trim(), value.position);
}

/** A variable cannot hold a tuple. */
function untupled(value: Value): Value {
  return value instanceof Tuple ? [...value.items] : value;
}
