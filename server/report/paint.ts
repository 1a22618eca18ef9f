/** Ansible's default colours, as SGR codes. */
const COLOURS = {
  ok: '0;32',
  changed: '0;33',
  skipped: '0;36',
  failed: '0;31',
  unreachable: '1;31',
  warning: '1;35',
  faint: '1;30',
} as const;

export type Colour = keyof typeof COLOURS;

/** Makes text safe for a terminal, and colours it if colour is on. */
export type Paint = (text: string, colour?: Colour) => string;

/** Writes control characters other than tab and line feed as JSON escapes, so that no host can steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function createPaint(coloured: boolean): Paint {
  if (!coloured) return printable;
  // Each line by itself, since pagers and CI logs reset the colour at a line's end.
  return (text, colour) =>
    colour ? printable(text).replace(/[^\n]+/g, `\x1b[${COLOURS[colour]}m$&\x1b[0m`) : printable(text);
}
