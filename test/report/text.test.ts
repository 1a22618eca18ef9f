import { describe, expect, it } from 'vitest';
import { loadSettings } from '../../server/config/load.ts';
import { createTextReport, type TextReportOptions } from '../../server/report/text.ts';
import { toDict } from '../../server/values/convert.ts';
import type { Value } from '../../server/values/model.ts';
import type { Body, EventData } from '../../shared/events.ts';
import { writeProject } from '../support/project.ts';

type Step = [EventData, Body<Value>?];

const position = { file: '/site.yml', line: 4, column: 7 };
const row = (task: number, action = 'command'): Step => [
  { type: 'task.started', task, name: `Row ${task}`, action, position },
];
const finished = (fields: object, result = {}, body = {}): Step => [
  { type: 'host.finished', task: 1, host: 'web1', status: 'ok', ms: 1, ...fields },
  { result: toDict(result), ...body },
];

function print(steps: Step[], options: Partial<TextReportOptions> = {}): string {
  let text = '';
  const write = (piece: string): void => void (text += piece);
  const report = createTextReport({ write, writeError: write, colour: false, verbosity: 0, ...options });
  for (const [event, body] of steps) report(event, body);
  return text.replace(/\n(.*) \*{3,}\n/g, '$1\n');
}

describe('the text report', () => {
  it('prints a failure on one line, with sorted keys and without those that the line tells', () => {
    const failure = finished(
      { status: 'failed', delegate: 'db1', handled: 'ignored' },
      { rc: 1, failed: true, msg: 'é' },
    );
    expect(print([row(1), failure])).toBe(
      'TASK [Row 1]\nfatal: [web1 -> db1]: FAILED! => {"msg": "é", "rc": 1}\n...ignoring\n',
    );
  });

  it('leaves out the line of an include if display_included_hosts is off', () => {
    const env = { ANSIBLE_DISPLAY_INCLUDED_HOSTS: 'no', PLAYHEAD_ANSIBLE_VERSION: '2.21' };
    const settings = loadSettings({ directory: writeProject({}), env, warn: expect.unreachable });
    const steps: Step[] = [row(1, 'include_tasks'), [{ type: 'include', task: 1, name: '/a.yml', hosts: ['web1'] }]];
    expect(print(steps)).toBe('TASK [Row 1]\nincluded: /a.yml for web1\n');
    expect(print(steps, { settings })).toBe('TASK [Row 1]\n');
  });

  it('shows only the message of debug', () => {
    const shown = finished({ shown: true }, { msg: 'hello', changed: false, failed: false });
    expect(print([row(1, 'debug'), shown])).toBe('TASK [Row 1]\nok: [web1] => {\n    "msg": "hello"\n}\n');
  });

  it('prints a banner again when rows take turns', () => {
    expect(print([row(1), row(2), finished({}), finished({ host: 'web2' })])).toBe(
      'TASK [Row 1]\nTASK [Row 2]\nTASK [Row 1]\nok: [web1]\nok: [web2]\n',
    );
  });

  it('prints nothing of a hidden result, label or diff, however verbose', () => {
    const item: Step = [
      { type: 'host.item', task: 1, host: 'web1', status: 'changed', index: 0, label: 'hunter2', hidden: true },
      { result: toDict({ a: 'hunter2' }), diff: [{ before: '', after: 'hunter2' }] },
    ];
    const text = print(
      [row(1), item, finished({ status: 'failed', hidden: true, message: 'hunter2' }, { a: 'hunter2' })],
      { verbosity: 4 },
    );
    expect(text).toContain('"censored"');
    expect(text).not.toContain('hunter2');
  });

  it('lets no control character of a host through', () => {
    const hostile = '\x1b]0;title\x07\r\x9b2J';
    const item: Step = [{ type: 'host.item', task: 1, host: 'web1', status: 'ok', index: 0, label: hostile }];
    const change = finished(
      { status: 'changed' },
      { stdout: hostile },
      { diff: [{ before: '', after: hostile }, { prepared: hostile }] },
    );
    const text = print([row(1), item, change], { verbosity: 1 });
    expect(text.match(/\\u009b2J/g)).toHaveLength(4);
    expect(text).not.toMatch(/[\x1b\x07\r\x9b]/);
  });

  it('prints a unified diff before a change', () => {
    const change = finished(
      { status: 'changed' },
      {},
      { diff: [{ before: '', after: 'a\nb', afterHeader: '/etc/motd' }] },
    );
    expect(print([change])).toBe(
      '--- before\n+++ after: /etc/motd\n@@ -0,0 +1,2 @@\n+a\n+b\n\\ No newline at end of file\n\nchanged: [web1]\n',
    );
  });

  it('leaves the CRLF endings of a diff as they are', () => {
    const change = finished({ status: 'changed' }, {}, { diff: [{ before: 'a\r\n', after: 'b\rc\r\n' }] });
    expect(print([change])).toContain('-a\r\n+b\\u000dc\r\n');
  });

  it('points at the column of a diagnostic', () => {
    const diagnostic = {
      rule: 'load',
      severity: 'error',
      message: 'Wrong.',
      position,
      sourceLine: '    - debgu:',
      help: 'Fix it.',
    } as const;
    expect(print([[{ type: 'run.diagnostic', diagnostic }]])).toBe(
      '[ERROR]: Wrong.\n  at /site.yml:4:7\n  4 |     - debgu:\n    |       ^\n  Fix it.\n',
    );
  });

  it('colours by status', () => {
    expect(print([finished({ status: 'changed' })], { colour: true })).toBe('\x1b[0;33mchanged: [web1]\x1b[0m\n');
  });

  it('lays out the recap as Ansible does', () => {
    const recap = { web1: { ok: 25, changed: 4, unreachable: 0, failed: 1, skipped: 6, rescued: 0, ignored: 10 } };
    expect(print([[{ type: 'run.finished', status: 'failed', exitCode: 2 }, { recap }]])).toBe(
      'PLAY RECAP\nweb1                       : ok=25   changed=4    unreachable=0    failed=1    skipped=6    rescued=0    ignored=10  \n\n',
    );
  });
});
