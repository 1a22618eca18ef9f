/** Exact fractions, for the results that Python rounds once where JavaScript would round twice. */

export function bitLength(value: bigint): number {
  return value === 0n ? 0 : (value < 0n ? -value : value).toString(2).length;
}

/** A finite float as a numerator and a denominator. */
export function ratioOf(value: number): [bigint, bigint] {
  let [numerator, denominator] = [value, 1n];
  while (!Number.isInteger(numerator)) [numerator, denominator] = [numerator * 2, denominator * 2n];
  return [BigInt(numerator), denominator];
}

/** The float nearest to a fraction. */
export function nearestFloat(numerator: bigint, denominator: bigint): number {
  const shift = 64 - bitLength(numerator) + bitLength(denominator);
  const [top, bottom] =
    shift > 0 ? [numerator << BigInt(shift), denominator] : [numerator, denominator << BigInt(-shift)];
  const size = (top < 0n === bottom < 0n ? top : -top) / bottom;
  // The lowest bit stands for any remainder, so that a near tie is not taken for an exact one.
  const rounded = Number(top % bottom === 0n ? size : size | 1n) * 2 ** -(shift >> 1) * 2 ** ((shift >> 1) - shift);
  return top < 0n === bottom < 0n ? rounded : -rounded;
}
