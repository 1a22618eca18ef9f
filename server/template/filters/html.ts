import { createRequire } from 'node:module';
import type * as Entities from 'entities';
import { InputError } from '../../values/errors.ts';
import type { Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import type { Filter } from '../types.ts';
import { escapeHtml, Markup } from './markup.ts';
import { itemsOf } from './members.ts';
import { type Arguments, asDict, asInteger, asText, define, optional, simple } from './signature.ts';

function stripTags(input: Value): string {
  // Loaded on first use: templates are synchronous, and few runs need the table of entities.
  const { decodeHTML } = createRequire(import.meta.url)('entities') as typeof Entities;
  const text = str(input)
    .replace(/<!--.*?(-->|$)/gs, (comment, end: string) => (end ? '' : comment))
    .replace(/<[^>]*(>?)/g, (tag, end: string) => (end ? '' : tag));
  return decodeHTML(text.trim().replace(/\s+/g, ' '));
}

const xmlattr = define({ autospace: true }, (input, { autospace }) => {
  const entries = asDict(input)
    .entries()
    .filter(([, value]) => value !== null);
  const attributes = entries.map(([name, value]) => {
    if (/[\s/>=]/.test(asText(name, 'each name'))) throw new InputError(`"${str(name)}" cannot name an attribute`);
    return `${escapeHtml(name)}="${escapeHtml(value)}"`;
  });
  return (autospace && attributes.length > 0 ? ' ' : '') + attributes.join(' ');
});

const LABEL = '[\\p{L}\\p{N}_%-]';
const HOSTS = [
  `(?:https?://|www\\.)(?:${LABEL}+\\.)*(?:[a-z]{2,63}|xn--[\\w%]{2,59})`,
  `(?:${LABEL}{2,63}\\.)+(?:com|net|int|edu|gov|org|info|mil)`,
  'https?://(?:\\d{1,3}(?:\\.\\d{1,3}){3}|\\[[\\da-f:]+\\])',
];
const EMAIL = /^\S+@\w[\w.-]*\.\w+$/;
const BRACKETS = [
  ['(', ')'],
  ['&lt;', '&gt;'],
] as const;

/** A word without the punctuation around it. It keeps as many closing brackets as it has opened. */
function linkable(word: string): { before: string; link: string; after: string } {
  const before = /^(?:\(|&lt;)*/.exec(word)?.[0] ?? '';
  let after = /$(?<=((?:[).,]|&gt;)*))/.exec(word)?.[1] ?? '';
  let link = word.slice(before.length, word.length - after.length);
  for (const [open, close] of BRACKETS) {
    const unclosed = link.split(open).length > link.split(close).length ? link.split(open).length - 1 : 0;
    for (let left = unclosed; left > 0 && after.includes(close); left--) {
      const end = after.indexOf(close) + close.length;
      [link, after] = [link + after.slice(0, end), after.slice(end)];
    }
  }
  return { before, link, after };
}

const LINKING = {
  trim_url_limit: optional(asInteger),
  nofollow: false,
  target: optional(asText),
  rel: optional(asText),
  extra_schemes: optional((schemes) => itemsOf(schemes).map(str)),
};

function anchor(link: string, args: Arguments<typeof LINKING>): string {
  const relations = new Set([...(args.rel?.match(/\S+/g) ?? []), ...(args.nofollow ? ['nofollow'] : []), 'noopener']);
  const attributes = ` rel="${escapeHtml([...relations].sort().join(' '))}"${args.target ? ` target="${escapeHtml(args.target)}"` : ''}`;
  if (new RegExp(`^(?:${HOSTS.join('|')})(?::\\d{1,5})?(?:[/?#]\\S*)?$`, 'iu').test(link)) {
    const limit = args.trim_url_limit ?? Infinity;
    const shown = link.length > limit ? `${link.slice(0, limit)}...` : link;
    return `<a href="${/^https?:\/\//.test(link) ? '' : 'https://'}${link}"${attributes}>${shown}</a>`;
  }
  const address = link.replace(/^mailto:/, '');
  if (EMAIL.test(address) && (address !== link || !/^www\.|^@|:/.test(link)))
    return `<a href="mailto:${address}">${address}</a>`;
  const hasScheme = args.extra_schemes?.some((scheme) => link !== scheme && link.startsWith(scheme));
  return hasScheme ? `<a href="${link}"${attributes}>${link}</a>` : link;
}

const urlize = define(LINKING, (input, args) =>
  escapeHtml(input).replace(/\S+/g, (word) => {
    const { before, link, after } = linkable(word);
    return before + anchor(link, args) + after;
  }),
);

const escape = simple((input) => new Markup(escapeHtml(input)));

export const htmlFilters: Record<string, Filter> = {
  e: escape,
  escape,
  forceescape: simple((input) => new Markup(escapeHtml(str(input)))),
  safe: simple((input) => new Markup(str(input))),
  striptags: simple(stripTags),
  urlize,
  xmlattr,
};
