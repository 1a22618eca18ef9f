import { didYouMean, InputError } from '../../../values/errors.ts';
import type { Value } from '../../../values/model.ts';
import { repr, str } from '../../../values/repr.ts';
import type { Filter } from '../../types.ts';
import { define } from '../signature.ts';
import { QUERY, readNetwork } from './ipaddr.ts';

/** The twelve digits of a MAC address. In the forms with two-digit or four-digit groups, leading zeros may be missing. */
function digitsOf(value: Value): string | undefined {
  const groups = str(value).toLowerCase().split(/[-:.]/);
  const width = 12 / groups.length;
  const fits =
    [2, 4, 6, 12].includes(width) &&
    groups.every(
      (group) => /^[\da-f]+$/.test(group) && group.length <= width && (width <= 4 || group.length >= width - 1),
    );
  return fits ? groups.map((group) => group.padStart(width, '0')).join('') : undefined;
}

function grouped(digits: string, width: number, separator: string): string {
  return digits.replace(new RegExp(`.{${width}}(?!$)`, 'g'), `$&${separator}`);
}

const windows = (digits: string): string => grouped(digits, 2, '-').toUpperCase();
const postgresql = (digits: string): string => grouped(digits, 6, ':');

const FORMS = new Map(
  Object.entries<(digits: string) => Value>({
    bare: (digits) => digits.toUpperCase(),
    bool: () => true,
    cisco: (digits) => grouped(digits, 4, '.'),
    eui48: windows,
    int: (digits) => Number.parseInt(digits, 16),
    linux: (digits) => grouped(digits, 2, ':'),
    pgsql: postgresql,
    postgresql,
    psql: postgresql,
    unix: (digits) => grouped(digits, 2, ':').replace(/\b0(?=\w)/g, ''),
    win: windows,
  }),
);

const hwaddr = define({ query: QUERY, alias: null }, (input, { query }) => {
  const digits = digitsOf(input);
  if (digits === undefined) {
    if (query === '' || query === 'bool') return null;
    throw new InputError(`${repr(input)} is not a hardware address`);
  }
  const form = FORMS.get(query);
  if (form) return form(digits);
  if (query !== '') throw new InputError(`"${query}" is not a query`, { help: didYouMean(query, FORMS.keys()) });
  return input;
});

/** The address that a host takes for itself in an IPv6 network (modified EUI-64). */
const slaac = define({ query: QUERY }, (input, { query }) => {
  const [network, digits] = [readNetwork(input, 6)?.network, digitsOf(query)];
  if (!network || digits === undefined) return false;
  return network.text(network.first + (BigInt(`0x${digits.slice(0, 6)}fffe${digits.slice(6)}`) ^ (1n << 57n)));
});

export const hardwareFilters: Record<string, Filter> = { hwaddr, macaddr: hwaddr, slaac };
