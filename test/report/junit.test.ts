import { expect, it } from 'vitest';
import { createJunitReport } from '../../server/report/junit.ts';

const position = { file: '/site.yml', line: 4, column: 7 };

it('has a case for each host, fails only unhandled failures, and keeps host output as text', () => {
  const report = createJunitReport();
  report.listen({ type: 'play.started', play: 1, name: 'A & B', hosts: [], batch: 1, check: false, position });
  report.listen({ type: 'task.started', task: 1, key: '', name: 'Probe', action: 'command', position });
  const finished = { type: 'host.finished', task: 1, ms: 500 } as const;
  report.listen({ ...finished, host: 'a', status: 'failed', message: '"/><x>\x1b' });
  report.listen({ ...finished, host: 'b', status: 'failed', handled: 'rescued' });
  report.listen({ ...finished, host: 'c', status: 'unreachable' });
  report.listen({ ...finished, host: 'd', status: 'skipped' });
  const xml = report.xml();
  expect(xml).toContain('<testsuite name="A &#38; B" tests="4" failures="1" errors="1" skipped="1" time="2">');
  expect(xml).toContain(
    'classname="a" file="/site.yml" line="4" time="0.5"><failure message="&#34;/&#62;&#60;x&#62;\ufffd"/>',
  );
});

it('reports a playbook that did not load as an error', () => {
  const report = createJunitReport();
  report.listen({
    type: 'run.diagnostic',
    diagnostic: { rule: 'load', severity: 'error', message: 'Broken.', fatal: true },
  });
  expect(report.xml()).toContain('<error message="Broken."/>');
});
