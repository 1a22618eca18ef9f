/** dpkg sorts a tilde before the end, and letters before other signs. */
function rank(character: string | undefined): number {
  if (character === undefined) return 0;
  if (character === '~') return -1;
  return character.charCodeAt(0) + (/[A-Za-z]/.test(character) ? 0 : 256);
}

function compareParts(left: string, right: string): number {
  const [ours = [], theirs = []] = [left, right].map((part) => [...part.matchAll(/(\D*)(\d*)/g)]);
  for (let run = 0; run < Math.max(ours.length, theirs.length); run++) {
    const [, text = '', digits = ''] = ours[run] ?? [];
    const [, otherText = '', otherDigits = ''] = theirs[run] ?? [];
    for (let at = 0; at < Math.max(text.length, otherText.length); at++) {
      if (text[at] !== otherText[at]) return rank(text[at]) - rank(otherText[at]);
    }
    const difference = Number(BigInt(digits) - BigInt(otherDigits));
    if (difference !== 0) return difference;
  }
  return 0;
}

/** Debian's order of versions: below, at or above zero. */
export function compareVersions(left: string, right: string): number {
  const [ours = [], theirs = []] = [left, right].map(
    (version) => /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/s.exec(version) ?? [],
  );
  return [1, 2, 3].map((part) => compareParts(ours[part] ?? '', theirs[part] ?? '')).find(Boolean) ?? 0;
}
