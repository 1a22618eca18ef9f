import { InputError } from '../values/errors.ts';
import { fnmatch, hasWildcard } from '../values/fnmatch.ts';
import { compileRegex } from '../values/regex.ts';
import { parseAddress } from './addresses.ts';
import { type Graph, LOCALHOST_NAMES } from './graph.ts';

/** Splits at commas, or else at colons and spaces, unless the whole is one address. */
export function splitPattern(pattern: string): string[] {
  const terms = pattern.includes(',')
    ? pattern.split(',')
    : parseAddress(pattern)
      ? [pattern]
      : (pattern.match(/(?:[^\s:[\]]|\[[^\]]*\])+/g) ?? []);
  return terms.map((term) => term.trim()).filter((term) => term !== '');
}

/** Whatever their order, the plain terms are joined first; then `&` narrows and `!` removes. */
export function matchTerms(graph: Graph, terms: readonly string[], unmatched: (term: string) => void): string[] {
  const plain = terms.filter((term) => !/^[&!]/.test(term));
  const hosts = new Set<string>();
  for (const term of plain.length > 0 ? plain : ['all']) {
    for (const host of graph.hosts.has(term) ? [term] : matchTerm(graph, term, unmatched)) hosts.add(host);
  }
  for (const term of terms) {
    if (term.startsWith('!')) {
      for (const host of matchTerm(graph, term.slice(1), unmatched)) hosts.delete(host);
    } else if (term.startsWith('&')) {
      const kept = new Set(matchTerm(graph, term.slice(1), unmatched));
      for (const host of hosts) if (!kept.has(host)) hosts.delete(host);
    }
  }
  return [...hosts];
}

function matchTerm(graph: Graph, term: string, unmatched: (term: string) => void): string[] {
  const subscript = term.startsWith('~') ? null : /^(.+)\[(?:(-?\d+)|(\d+)[:-](\d*))\]$/.exec(term);
  const [, name = term, index, from, to] = subscript ?? [];
  const hosts = matchName(graph, name, unmatched);
  if (!subscript || hosts.length === 0) return hosts;
  // A slice includes its end. Ansible reads one that ends at 0 as an index.
  if (index === undefined && (to === '' || Number(to) !== 0))
    return hosts.slice(Number(from), to ? Number(to) + 1 : undefined);
  const host = hosts.at(Number(index ?? from));
  if (host === undefined)
    throw new InputError(`The pattern ${term} asks for a host beyond the ${hosts.length} of ${name}.`);
  return [host];
}

function matchName(graph: Graph, name: string, unmatched: (term: string) => void): string[] {
  const regex = name.startsWith('~') ? compileRegex(name.slice(1)) : undefined;
  const select = <Node extends { name: string }>(nodes: Map<string, Node>): Node[] => {
    if (regex) return [...nodes.values()].filter((node) => regex.match(node.name));
    if (hasWildcard(name)) return [...nodes.values()].filter((node) => fnmatch(node.name, name));
    const node = nodes.get(name);
    return node ? [node] : [];
  };
  const groups = select(graph.groups);
  const alsoHosts = groups.length === 0 || regex !== undefined || /[.?*[]/.test(name);
  const hosts = [...groups.flatMap((group) => graph.members(group)), ...(alsoHosts ? select(graph.hosts) : [])];
  const localhost = hosts.length === 0 && LOCALHOST_NAMES.includes(name) ? graph.find(name) : undefined;
  if (localhost) return [localhost.name];
  if (hosts.length === 0 && groups.length === 0) unmatched(name);
  return hosts.map((host) => host.name);
}
