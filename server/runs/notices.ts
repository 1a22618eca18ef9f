import type { Diagnostic } from '../../shared/diagnostic.ts';
import type { Recording } from '../engine/recording.ts';
import type { Warn } from '../values/errors.ts';
import { repr } from '../values/repr.ts';

const SECRET = 'secret:';

/** What a run says and learns beside its steps, each once in its life: warnings, diagnostics and secrets. */
export class Notices {
  private readonly known: Set<string>;

  constructor(private readonly recording: Recording) {
    this.known = new Set(recording.past.map(([key]) => key).filter((key) => /^(secret|notice):/.test(key)));
    // What revealed a secret before a resume is not evaluated again.
    for (const key of this.known) if (key.startsWith(SECRET)) this.mask(key.slice(SECRET.length));
  }

  /** Whether this is the first time, also across resumes. */
  first(what: string): boolean {
    return this.note(`notice:${what}`);
  }

  readonly diagnostic = (diagnostic: Diagnostic): void => {
    if (!diagnostic.fatal && !this.first(JSON.stringify([diagnostic.message, diagnostic.position]))) return;
    this.recording.emit({ type: 'run.diagnostic', diagnostic });
  };

  readonly warn: Warn = (message, position) =>
    this.diagnostic({ rule: 'runtime', severity: 'warning', message, position });

  readonly secret = (text: string): void => {
    if (this.note(SECRET + text)) this.mask(text);
  };

  private mask(text: string): void {
    this.recording.secret(text);
    // Loop labels and rendered lists show text as Python writes it.
    const escaped = repr(text).slice(1, -1);
    if (escaped !== text) this.recording.secret(escaped);
  }

  private note(key: string): boolean {
    if (this.known.has(key)) return false;
    this.known.add(key);
    this.recording.journal([key, '']);
    return true;
  }
}
