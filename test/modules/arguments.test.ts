import { execFileSync } from 'node:child_process';
import { chmodSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ansibleVersion } from '../../server/config/versions.ts';
import { defineModule, done } from '../../server/modules/define.ts';
import { loadNative, nativeName, nativeNames } from '../../server/modules/registry.ts';
import { bytesToText, textToBytes } from '../../server/values/text-bytes.ts';
import { parseMode } from '../../server/modules/files/mode.ts';
import { NotNative } from '../../server/modules/types.ts';
import { toDict, toJsonValue } from '../../server/values/convert.ts';
import { testTask } from '../support/modules.ts';
import { writeProject } from '../support/project.ts';

const echo = defineModule({
  options: {
    name: { type: 'str', required: true, aliases: ['pkg'] },
    state: { type: 'str', choices: ['yes', 'no', 'safe'], default: 'safe' },
    count: { type: 'int' },
    force: { type: 'bool', default: false },
    items: { type: 'strings' },
    labels: { type: 'dict' },
    pin: { type: 'int', secret: true },
  },
  bridgedOptions: ['exotic'],
  repeatable: true,
  decide: (args) => done({ data: args }),
});
const blind = defineModule({ options: {}, repeatable: false, decide: () => ({ kind: 'unpredictable' }) });

const call = (args, task = testTask()) => toJsonValue(toDict(echo.run(toDict(args), undefined, task).data));

describe('arguments', () => {
  test('are converted as in Ansible, and null means unset unless it is given for a text with a default', () => {
    expect(call({ pkg: 1.5, state: true, count: '3', force: 'on', items: 'a,b', labels: 'a=1, b="x y"' })).toEqual({
      name: '1.5',
      state: 'yes',
      count: 3,
      force: true,
      items: ['a', 'b'],
      labels: { a: '1', b: 'x y' },
    });
    expect(call({ name: 'a', force: null, exotic: null })).toEqual({ name: 'a', state: 'safe', force: false });
  });

  test.for([
    [{}, 'missing required arguments: name'],
    [{ name: 'a', forse: true }, 'Did you mean "force"?'],
    [{ name: 'a', state: 'maybe' }, 'must be one of: yes, no, safe, got: maybe'],
    [{ name: 'a', state: null }, 'must be one of: yes, no, safe'],
    [{ name: 'a', count: '1.5' }, "'count' must be a whole number"],
    [{ name: 'a', _raw_params: 'text' }, 'takes no free-form text'],
    [{ name: 'a', exotic: false }, NotNative],
  ])('%j is refused', ([args, error]) => {
    expect(() => call(args)).toThrow(error);
  });

  test('null for a text with a default is refused from 2.15 to 2.18, and otherwise empty', () => {
    const labelled = defineModule({
      options: { label: { type: 'str', default: 'x' } },
      repeatable: true,
      decide: (args) => done({ data: args }),
    });
    const under = (version) => {
      const task = testTask();
      task.settings = { ...task.settings, ansible: ansibleVersion(version) };
      return labelled.run(toDict({ label: null }), undefined, task).data;
    };
    expect(toJsonValue(toDict(under('2.14')))).toEqual({ label: '' });
    expect(() => under('2.17')).toThrow('must be a string, not null');
    expect(toJsonValue(toDict(under('2.20')))).toEqual({ label: '' });
  });

  test('a secret is reported for masking, and no error repeats it', () => {
    const task = testTask();
    expect(() => call({ name: 'a', pin: 'hunter2' }, task)).toThrow(/^(?!.*hunter2).*'pin'/);
    expect(task.secrets).toEqual(['hunter2']);
  });

  test('a module that cannot predict is skipped in check mode', async () => {
    expect((await blind.run(toDict({}), undefined, testTask({ check: true }))).skipped).toBe(true);
  });

  test('text that the author did not write is never evaluated', async () => {
    for (const [name, option] of [
      ['debug', 'var'],
      ['assert', 'that'],
    ]) {
      const module = await loadNative(name);
      expect(() => module.run(toDict({ [option]: '40 + 2 == 42' }), undefined, testTask())).toThrow('untrusted');
    }
  });
});

test('every native module loads, under each of its names', async () => {
  for (const name of nativeNames()) expect((await loadNative(name)).options).toBeDefined();
  const spellings = [
    'ansible.builtin.copy',
    'ansible.legacy.copy',
    'community.general.ini_file',
    'ansible.posix.copy',
    'toString',
  ];
  expect(spellings.map(nativeName)).toEqual(['copy', 'copy', 'ini_file', undefined, undefined]);
});

test('any bytes survive decoding and encoding', () => {
  const pieces = fc.array(fc.oneof(fc.uint8Array({ maxLength: 4 }), fc.string({ unit: 'binary' }).map(Buffer.from)));
  const survives = (parts) => textToBytes(bytesToText(Buffer.concat(parts))).equals(Buffer.concat(parts));
  fc.assert(fc.property(pieces, survives), { seed: 1, numRuns: 500 });
});

test('symbolic modes agree with chmod', () => {
  const file = `${writeProject({ file: '' })}/file`;
  const mode = fc
    .stringMatching(/^[ugoa]{1,2}[-+=]([rwxst]{0,3}|[ugo])(,[ugoa][-+=][rwx]{0,2})?$/)
    .filter((text) => !/^(a|..)[-+=][ugo]/.test(text));
  const agrees = (start, text) => {
    chmodSync(file, start);
    execFileSync('chmod', [text, file]);
    expect(parseMode(text)(start, false, 0)).toBe(statSync(file).mode & 0o7777);
  };
  fc.assert(fc.property(fc.nat(0o777), mode, agrees), { seed: 1, numRuns: 150 });
});

test("a mode may tell a file's kind, but 4755 without quotes is refused", () => {
  expect(parseMode(0o100644)(0, false, 0)).toBe(0o644);
  expect(() => parseMode(4755)).toThrow('4755 is no mode');
});
