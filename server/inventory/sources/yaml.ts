import type { Position } from '../../../shared/position.ts';
import { truthy } from '../../values/compare.ts';
import { didYouMean, InputError } from '../../values/errors.ts';
import { Dict, type Value } from '../../values/model.ts';
import { positionOfKey } from '../../values/origin.ts';
import { str, typeName } from '../../values/repr.ts';
import type { GroupNode } from '../graph.ts';
import { addHostEntry, located, type SourceContext } from './context.ts';

const SECTIONS = ['hosts', 'vars', 'children'];

/** A YAML or JSON inventory: groups, each with `hosts`, `vars` and `children`. */
export function readGroups(groups: Dict, context: SourceContext, parent?: GroupNode): void {
  for (const [key, content] of groups.entries()) {
    const position = positionOfKey(groups, key);
    if (content !== null && !(content instanceof Dict)) {
      context.warn(`${str(key)} is skipped: a group must be a mapping, not a ${typeName(content)}.`, position);
      continue;
    }
    const group = located(position, () => context.graph.group(nameOf(key, 'group', position)));
    if (content) readGroup(group, content, context);
    if (parent) context.graph.link(parent, group, position);
  }
}

function readGroup(group: GroupNode, content: Dict, context: SourceContext): void {
  for (const [key, written] of content.entries()) {
    const [name, position] = [str(key), positionOfKey(content, key)];
    if (!SECTIONS.includes(name)) {
      const hint = didYouMean(name, SECTIONS) ?? 'A group has hosts, vars and children.';
      context.warn(`The key ${name} in the group ${group.name} is skipped. ${hint}`, position);
      continue;
    }
    const section = typeof written === 'string' ? new Dict([[written, null]]) : written;
    if (section === null) continue;
    if (!(section instanceof Dict)) {
      throw new InputError(`${name} of the group ${group.name} must be a mapping, not a ${typeName(section)}.`, {
        position,
        help: 'Write each entry as "name:", without a dash before it.',
      });
    }
    if (name === 'vars') context.graph.setGroupVars(group, section, position);
    else if (name === 'children') readGroups(section, context, group);
    else readHosts(group, section, position, context);
  }
}

function readHosts(group: GroupNode, hosts: Dict, start: Position | undefined, { graph }: SourceContext): void {
  for (const [key, vars] of hosts.entries()) {
    const position = positionOfKey(hosts, key) ?? start;
    if (truthy(vars) && !(vars instanceof Dict)) {
      throw new InputError(`The variables of the host ${str(key)} must be a mapping, not a ${typeName(vars)}.`, {
        position,
      });
    }
    addHostEntry(graph, group, nameOf(key, 'host', position), vars instanceof Dict ? vars : undefined, position);
  }
}

function nameOf(key: Value, what: string, position: Position | undefined): string {
  if (typeName(key) === 'str') return str(key);
  throw new InputError(`The name of a ${what} must be text, and YAML reads this one as ${typeName(key)}.`, {
    position,
    help: 'Put quotes around it.',
  });
}
