/** Whole numbers as text that JSON need not escape: five bits a character, the sixth meaning "more follows". */
const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const VALUES = new Uint8Array(128);
for (let value = 0; value < DIGITS.length; value++) VALUES[DIGITS.charCodeAt(value)] = value;

/** Each number is written as its difference from the one `stride` places before, which is mostly small. */
export function packNumbers(numbers: readonly number[], stride: number): string {
  const characters: string[] = [];
  for (let index = 0; index < numbers.length; index++) {
    const difference = numbers[index]! - (index < stride ? 0 : numbers[index - stride]!);
    let rest = difference < 0 ? -2 * difference - 1 : 2 * difference;
    while (rest >= 32) {
      characters.push(DIGITS[32 + (rest % 32)]!);
      rest = Math.floor(rest / 32);
    }
    characters.push(DIGITS[rest]!);
  }
  return characters.join('');
}

/** With `wanted`, only so many from the start of each `stride` numbers are given, and the rest cost next to nothing. */
export function unpackNumbers(text: string, stride: number, wanted = stride): number[] {
  const numbers: number[] = [];
  let place = 0;
  let value = 0;
  let scale = 1;
  for (let index = 0; index < text.length; index++) {
    const digit = VALUES[text.charCodeAt(index)]!;
    if (place < wanted) {
      value += (digit & 31) * scale;
      scale *= 32;
    }
    if (digit >= 32) continue;
    if (place < wanted) {
      const difference = value % 2 === 1 ? -(value + 1) / 2 : value / 2;
      numbers.push(difference + (numbers.length < wanted ? 0 : numbers[numbers.length - wanted]!));
      value = 0;
      scale = 1;
    }
    if (++place === stride) place = 0;
  }
  return numbers;
}
