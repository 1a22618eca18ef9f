import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseKeyValue } from '../../server/playbook/key-value.ts';
import { InputError } from '../../server/values/errors.ts';
import { TemplateText } from '../../server/values/model.ts';

const SEEDED = { seed: 7, numRuns: 1000 };

function parse(text: string, freeForm = false): Record<string, unknown> {
  return Object.fromEntries(parseKeyValue(text, { freeForm, trusted: false }).entries());
}

describe('key=value arguments', () => {
  it.each([
    ['a=1 b="two  words" c=\'x "y"\'', { a: '1', b: 'two  words', c: 'x "y"' }],
    [
      'a={{ x | default("p q") }} b={% if y %}1{% endif %}',
      { a: '{{ x | default("p q") }}', b: '{% if y %}1{% endif %}' },
    ],
    ['a="tab\\there" b=\\u00e9\nc=x=y', { a: 'tab\there', b: 'é', c: 'x=y' }],
    ['file.yml a= x\\=y', { a: '', _raw_params: 'file.yml x=y' }],
  ])('reads %j', (text, wanted) => expect(parse(text)).toEqual(wanted));

  it('picks only the options of the module out of a command, and keeps its spacing and lines', () => {
    expect(parse('A=1  make \\\n all chdir=/src\necho "a\\nb"', true)).toEqual({
      chdir: '/src',
      _raw_params: 'A=1  make all echo "a\\nb"',
    });
  });

  it('makes templates only of trusted text', () => {
    expect(parseKeyValue('a={{ x }}', { freeForm: false, trusted: true }).get('a')).toBeInstanceOf(TemplateText);
    expect(parse('a={{ x }}').a).toBe('{{ x }}');
  });

  it.each(['echo "open', 'a={{ x'])('refuses %j', (text) => expect(() => parse(text)).toThrow(/not closed/));

  it('gives back any values that were written in quotes', () => {
    const values = fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), fc.stringMatching(/^[a-z '=é\t-]*$/), {
      noNullPrototype: true,
    });
    fc.assert(
      fc.property(values, (wanted) => {
        const text = Object.entries(wanted)
          .map(([key, value]) => `${key}="${value}"`)
          .join(' ');
        expect(parse(text)).toEqual(wanted);
      }),
      SEEDED,
    );
  });

  it('leaves a command without options as it was written', () => {
    const words = fc.array(fc.constantFrom('ls', 'a=b', '"x  y"', "'\n'", '{{ a }}', '|\nwc', '', '-l'));
    fc.assert(
      fc.property(words, (rest) => {
        const command = ['run', ...rest].join(' ');
        expect(parse(command, true)).toEqual({ _raw_params: command });
      }),
      SEEDED,
    );
  });

  it('answers any text with arguments or a clear error', () => {
    const pieces = fc.array(
      fc.constantFrom('a', '=', ' ', '\n', '"', "'", '\\', '{{', '}}', '{%', '#}', '\\UFFFFFFFF', '\\x'),
    );
    fc.assert(
      fc.property(pieces, fc.boolean(), (parts, freeForm) => {
        try {
          return Object.values(parse(parts.join(''), freeForm)).every((value) => typeof value === 'string');
        } catch (error) {
          return error instanceof InputError;
        }
      }),
      SEEDED,
    );
  });
});
