import { ratioOf } from './ratio.ts';

/** Decimal forms of a float that is finite and not negative, rounded half to even on its exact value, as C does. */

/** The value times ten to the power, rounded to an integer. */
export function scaled(value: number, power: number): bigint {
  let [numerator, denominator] = ratioOf(value);
  if (power > 0) numerator *= 10n ** BigInt(power);
  else denominator *= 10n ** BigInt(-power);
  const quotient = numerator / denominator;
  const twiceRest = (numerator % denominator) * 2n;
  return twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** `%.Nf` */
export function fixed(value: number, places: number): string {
  const digits = String(scaled(value, places)).padStart(places + 1, '0');
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

function significant(value: number, places: number): { digits: string; exponent: number } {
  if (value === 0) return { digits: '0'.repeat(places + 1), exponent: 0 };
  const exponent = Number(value.toExponential(20).split('e')[1]);
  const digits = String(scaled(value, places - exponent));
  return { digits: digits.slice(0, places + 1), exponent: exponent + digits.length - places - 1 };
}

/** `%.Ne` */
export function scientific(value: number, places: number): string {
  const { digits, exponent } = significant(value, places);
  const mantissa = places === 0 ? digits : `${digits[0]}.${digits.slice(1)}`;
  return `${mantissa}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/** `%.Ng`. `spare` digits of the precision are kept for the fraction before the form turns scientific. */
export function general(value: number, precision: number, keepZeros: boolean, spare = 0): string {
  const { exponent } = significant(value, precision - 1);
  const plain = exponent >= -4 && exponent < precision - spare;
  const text = plain ? fixed(value, precision - 1 - exponent) : scientific(value, precision - 1);
  return keepZeros || !text.includes('.') ? text : text.replace(/\.?0*(e.*)?$/, '$1');
}
