import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MarkReader } from '../../server/transport/marks.ts';

const TOKEN = 'abc123';

test('output and marks come out the same however the stream is cut into chunks', () => {
  const nearMiss = fc.nat(TOKEN.length - 1).map((length) => `\x1e${TOKEN.slice(0, length)}`);
  const output = fc.array(fc.oneof(nearMiss, fc.constantFrom('\n', '\0', '\xff', 'x'))).map((parts) => parts.join(''));
  const replies = fc.array(fc.record({ output, mark: fc.constantFrom('exited 0', 'drained', '') }));
  fc.assert(
    fc.property(replies, fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 }), (sent, sizes) => {
      const read = [];
      let text = '';
      const reader = new MarkReader(TOKEN, {
        data: (chunk) => (text += chunk.toString('latin1')),
        mark(mark) {
          read.push({ output: text, mark });
          text = '';
        },
      });
      const bytes = Buffer.from(sent.map((each) => `${each.output}\x1e${TOKEN}${each.mark}\n`).join(''), 'latin1');
      for (let at = 0, turn = 0; at < bytes.length; )
        reader.push(bytes.subarray(at, (at += sizes[turn++ % sizes.length])));
      expect(read).toEqual(sent);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a prompt without a newline is passed on at once', () => {
  const chunks = [];
  new MarkReader(TOKEN, { data: (chunk) => chunks.push(chunk.toString()), mark() {} }).push(Buffer.from('Password:'));
  expect(chunks).toEqual(['Password:']);
});
