import { Bytes } from '../../values/bytes.ts';
import { truthy } from '../../values/compare.ts';
import { InputError } from '../../values/errors.ts';
import { fromJson, toJson } from '../../values/json.ts';
import { type Value, VaultText } from '../../values/model.ts';
import { positionOf } from '../../values/origin.ts';
import { toYaml } from '../../values/yaml-dump.ts';
import { loadAllYaml, loadYaml } from '../../values/yaml-load.ts';
import { isLazy, writtenMember } from '../lazy.ts';
import type { CallContext, Filter } from '../types.ts';
import { vaultIn, vaultOf } from '../vault-trail.ts';
import { bytesOf } from './encoding.ts';
import { isText, Markup } from './markup.ts';
import { itemsOf } from './members.ts';
import { WrappedVault } from './secrets.ts';
import { among, asInteger, asNumber, asText, define, optional, Parameter, simple } from './signature.ts';

function asIndent(value: Value, what: string): string | number | null {
  return value === null || typeof value === 'string' ? value : asInteger(value, what);
}

function asSeparators(value: Value, what: string): [string, string] {
  const [comma, colon, ...rest] = itemsOf(value).map((item) => asText(item, what));
  if (comma === undefined || colon === undefined || rest.length > 0)
    throw new InputError(`${what} must be two strings`);
  return [comma, colon];
}

function jsonFilter(indent: number | null, sortKeys: boolean): Filter {
  const signature = {
    indent: new Parameter(asIndent, indent),
    sort_keys: sortKeys,
    ensure_ascii: true,
    separators: optional(asSeparators),
    allow_nan: true,
    // The rest change nothing for the values that a template can hold.
    check_circular: true,
    skipkeys: false,
    preprocess_unsafe: null,
    vault_to_text: null,
    profile: optional(among(['tagless'])),
  };
  return define(signature, (input, args, { settings }) => {
    const text = toJson(input, {
      indent: args.indent ?? undefined,
      sortKeys: args.sort_keys && settings.ansible.rules.sortsJsonKeysAsText ? 'as text' : args.sort_keys,
      ensureAscii: args.ensure_ascii,
      // Ansible's to_nice_json has fixed separators, whatever it is given.
      separators: indent === null ? (args.separators ?? undefined) : [',', ': '],
    });
    if (!args.allow_nan && /NaN|Infinity/.test(text.replace(/"(?:[^"\\]+|\\.)*"/g, ''))) {
      throw new InputError('JSON has no form for NaN and infinity');
    }
    return text;
  });
}

/** Jinja's own: safe inside HTML. */
const tojson = define({ indent: optional(asIndent) }, (input, { indent }) => {
  const text = toJson(input, { indent: indent ?? undefined, sortKeys: true });
  return new Markup(text.replace(/[<>&']/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`));
});

/** A secret that YAML has folded or escaped would no longer be found, and so is one in that form too. */
function keepMasked(text: string, written: string, context: CallContext): void {
  if (written.includes(text)) return;
  const visible = (part: string): number => part.replace(/\s/g, '').length;
  const masked = (part: string): number => visible(part) - visible(context.redact?.(part, '') ?? part);
  const due = masked(text);
  if (due > 0 && masked(written) < due) context.secret(written.trim());
}

function yamlFilter(indent: number, flow: boolean | null): Filter {
  const signature = {
    indent: new Parameter(optional(asNumber).convert, indent),
    default_flow_style: new Parameter(optional(truthy).convert, flow),
    default_style: optional(among(['', "'", '"', '|', '>'])),
    width: optional(asNumber),
    sort_keys: true,
    explicit_start: false,
    explicit_end: false,
    canonical: false,
    line_break: optional(among(['\n', '\r', '\r\n'])),
    encoding: optional(asText),
    vault_behavior: optional(among(['keep_encrypted', 'decrypt', 'redact', 'fail'])),
  };
  return define(signature, (input, args, context) => {
    const { vaultValuesStayMarked: marked, decryptsToYaml } = context.settings.ansible.rules;
    const behavior = args.vault_behavior ?? (decryptsToYaml ? 'decrypt' : 'keep_encrypted');
    const standIn = (vault: Value | undefined): Value | undefined => {
      if (!(vault instanceof VaultText) || behavior === 'decrypt') return undefined;
      if (behavior === 'fail') throw new InputError('it holds a Vault value, and vault_behavior is "fail"');
      return behavior === 'redact' ? '<redacted>' : vault;
    };
    const text = toYaml(standIn(vaultOf(input)) ?? input, {
      // Ansible copies what a variable holds, so only a variable that the template itself repeats becomes an alias.
      isShared: (collection, parent) =>
        !isLazy(parent) && !positionOf(parent) && (context.hasRead?.(collection) ?? false),
      standIn: (parent, key) => {
        const written = writtenMember(parent, key);
        const vault = written instanceof VaultText ? written : vaultIn(parent, key);
        return standIn(marked || vault instanceof WrappedVault ? vault : written);
      },
      onScalar: (scalar, written) => keepMasked(scalar, written, context),
      indent: args.indent === null ? undefined : Math.trunc(args.indent),
      flow: args.default_flow_style ?? undefined,
      style: args.default_style ?? undefined,
      width: args.width ?? undefined,
      sortKeys: args.sort_keys,
      explicitStart: args.explicit_start,
      explicitEnd: args.explicit_end,
      canonical: args.canonical,
      lineBreak: args.line_break ?? undefined,
    });
    return args.encoding === null ? text : new Bytes(bytesOf(text, args.encoding));
  });
}

/** Ansible passes over the further positional arguments. */
function takingFirst(count: number, filter: Filter): Filter {
  return (input, args, keywords, context) => filter(input, args.slice(0, count), keywords, context);
}

const readJson = define({ strict: true, profile: optional(among(['tagless'])) }, (input, { strict }) => {
  const text = input instanceof Bytes ? input.buffer.toString() : asText(input);
  return fromJson(strict ? text : text.replace(/"(?:[^"\\]|\\.)*"/gs, withControlsEscaped));
});

function withControlsEscaped(string: string): string {
  return string.replace(/[\0-\x1f]/g, (char) => JSON.stringify(char).slice(1, -1));
}

const AS_DATA = { file: 'the text given to from_yaml', trusted: false };

export const serialisationFilters: Record<string, Filter> = {
  from_json: readJson,
  from_yaml: simple((input) => (isText(input) ? loadYaml(asText(input), AS_DATA) : input)),
  from_yaml_all: simple((input) => (isText(input) ? loadAllYaml(asText(input), AS_DATA) : (input ?? []))),
  to_json: jsonFilter(null, false),
  to_nice_json: jsonFilter(4, true),
  to_nice_yaml: takingFirst(1, yamlFilter(4, false)),
  to_yaml: takingFirst(0, yamlFilter(2, null)),
  tojson,
};
