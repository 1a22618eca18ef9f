import type { Position } from '../../shared/position.ts';

const counts = new Intl.NumberFormat('en');
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const times = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

export function formatCount(count: number): string {
  return counts.format(count);
}

/** `1 host`, `1,000 hosts`. */
export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `40 ms`, `1.2 s`, `3m 05s`, `2h 10m`. */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${twoDigits(seconds % 60)}s`;
  return `${Math.floor(seconds / 3600)}h ${twoDigits(Math.floor(seconds / 60) % 60)}m`;
}

/** `0:42`, `1:02:14`. */
export function formatClock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const before = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`;
  return `${before}:${twoDigits(seconds % 60)}`;
}

/** Rounds up, so that it shows 0:00 only when the time is over. */
export function formatCountdown(ms: number): string {
  return formatClock(ms + 999);
}

export function formatMoment(at: number): string {
  return moments.format(at);
}

export function formatTime(at: number): string {
  return times.format(at);
}

export function formatAgo(at: number, now: number): string {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${plural(Math.floor(minutes / 60), 'hour')} ago` : days.format(at);
}

/** `file:line`, from the project's folder where the file is inside it. */
export function formatPlace({ file, line }: Position, directory: string): string {
  return `${file.startsWith(`${directory}/`) ? file.slice(directory.length + 1) : file}:${line}`;
}

/** `a, b, c and 4 more`. */
export function formatNames(names: readonly string[], most = 3): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${formatCount(names.length - most)} more` : shown;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 8);
}

export function includesText(text: string, wanted: string): boolean {
  return text.toLowerCase().includes(wanted.toLowerCase());
}

function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}
