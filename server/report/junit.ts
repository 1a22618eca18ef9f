import type { EventData } from '../../shared/events.ts';

type Row = Extract<EventData, { type: 'task.started' }>;
type Finish = Extract<EventData, { type: 'host.finished' }>;
type Verdict = 'failure' | 'error' | 'skipped' | 'passed';

interface Suite {
  name: string;
  cases: string[];
  counts: Record<Verdict, number>;
  ms: number;
}

export interface JunitReport {
  listen(event: EventData): void;
  xml(): string;
}

/** JUnit XML from the events of a run: a suite for each play, and a case for each task on each host. */
export function createJunitReport(): JunitReport {
  const suites: Suite[] = [];
  const rows = new Map<number, Row>();
  let play: number | undefined;

  function begin(name: string): void {
    suites.push({ name, cases: [], counts: { failure: 0, error: 0, skipped: 0, passed: 0 }, ms: 0 });
    play = undefined;
  }

  function add(
    fields: Record<string, string | number | undefined>,
    verdict: Verdict,
    message: string | undefined,
    ms = 0,
  ): void {
    const suite = suites.at(-1);
    if (!suite) return;
    const detail = verdict === 'passed' ? '' : `<${verdict}${attributes({ message })}/>`;
    suite.cases.push(`    <testcase${attributes({ ...fields, time: ms / 1000 })}>${detail}</testcase>\n`);
    suite.counts[verdict]++;
    suite.ms += ms;
  }

  /** A run that could not go on must not read as a pass, although no task failed. */
  function addRunError(message: string): void {
    begin('Run');
    add({ name: 'Run', classname: 'playhead' }, 'error', message);
  }

  return {
    listen(event) {
      if (event.type === 'play.started' && event.play !== play) {
        begin(event.name);
        play = event.play;
      } else if (event.type === 'task.started') {
        rows.set(event.task, event);
      } else if (event.type === 'host.finished') {
        const row = rows.get(event.task);
        const name = [row?.name, ...(row?.iterations ?? []).map(({ label }) => `(${label})`)].join(' ');
        const where = { file: row?.position.file, line: row?.position.line };
        add(
          { name, classname: event.host, ...where },
          verdictOf(event),
          event.hidden ? undefined : event.message,
          event.ms,
        );
      } else if (event.type === 'run.diagnostic' && event.diagnostic.fatal) {
        addRunError(event.diagnostic.message);
      } else if (event.type === 'run.finished' && event.status === 'cancelled') {
        addRunError('The run was cancelled.');
      }
    },
    xml: () =>
      `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites.map(formatSuite).join('')}</testsuites>\n`,
  };
}

function verdictOf({ status, handled }: Finish): Verdict {
  if (status === 'skipped') return 'skipped';
  if (handled) return 'passed';
  return status === 'failed' ? 'failure' : status === 'unreachable' ? 'error' : 'passed';
}

function formatSuite({ name, cases, counts, ms }: Suite): string {
  const totals = { tests: cases.length, failures: counts.failure, errors: counts.error, skipped: counts.skipped };
  return `  <testsuite${attributes({ name, ...totals, time: ms / 1000 })}>\n${cases.join('')}  </testsuite>\n`;
}

function attributes(fields: Record<string, string | number | undefined>): string {
  return Object.entries(fields)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escapeXml(String(value))}"`))
    .join('');
}

/** XML has no way to write most control characters, nor half of a surrogate pair. */
function escapeXml(text: string): string {
  return text
    .replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\p{Cs}]/gu, '\ufffd')
    .replace(/[<>&"\t\n\r]/g, (char) => `&#${char.charCodeAt(0)};`);
}
