import { expect, test } from 'vitest';
import { encode } from '../../server/engine/journal/codec.ts';
import { headOfTrace } from '../../server/engine/journal/trace-head.ts';
import { Dict } from '../../server/values/model.ts';

const DECOY = { host: 'decoy', trail: 'decoy', node: 'decoy' };
const outcome = { status: 'ok', result: Dict.of({ trace: Dict.of(DECOY), stdout: JSON.stringify({ trace: DECOY }) }) };

test.each([
  { host: 'web1', trail: 'a-b', node: 'c_d' },
  { host: 'web1', batch: 0, trail: 'a', node: 'b' },
  { host: 'wëb "1"\\', batch: 12, trail: 'a', node: 'b' },
  { node: 'b', trail: 'a', host: 'web1' },
])('an entry is known to be of %j, whatever its result holds', (trace) => {
  const data = encode({ outcome, trace }, {});
  const { traceAt, ...head } = headOfTrace(data);
  expect(head).toEqual(trace);
  expect(data.slice(traceAt)).toBe(`"trace":${JSON.stringify(trace)}}`);
});

test('an entry without a trace is of no step', () => {
  expect(headOfTrace(encode({ outcome }, {}))).toBeUndefined();
});
