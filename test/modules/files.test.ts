import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { fileModuleTests } from '../support/file-behaviour.ts';
import { testHosts } from '../support/hosts.ts';
import { runModule } from '../support/modules.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { startProxy } from '../support/proxy.ts';
import { startSshd } from '../support/sshd.ts';

const hosts = testHosts();
afterAll(() => hosts.close());

describe('the file modules', () => {
  fileModuleTests((request) => hosts.open({ ansible_connection: 'local' }, request));
});

describe.skipIf(lacks('sshd'))('a copy that is interrupted', () => {
  test.for(['a dropped connection', 'Cancel'])(
    'by %s leaves the old file and nothing else',
    async (cause, { onTestFinished }) => {
      const sshd = await startSshd();
      const proxy = await startProxy({ port: sshd.port, delay: 20 });
      onTestFinished(() => proxy.stop().then(sshd.stop));
      const directory = writeProject({ big: '', 'out/file': 'old' });
      truncateSync(`${directory}/big`, 100_000_000);
      const cancel = new AbortController();
      const host = hosts.open({ ...sshd.hosts[0].variables, ansible_port: proxy.port }, { signal: cancel.signal });
      const copying = runModule(host, 'copy', { src: 'big', dest: `${directory}/out/file` }, { directory });
      const failure = expect(copying).rejects.toThrow();
      await vi.waitFor(() => {
        const partial = statSync(`${directory}/out/${readdirSync(`${directory}/out`).find((name) => name !== 'file')}`);
        expect([partial.size > 0, partial.mode & 0o777]).toEqual([true, 0o600]);
      }, 60_000);
      if (cause === 'Cancel') cancel.abort(new Error('cancelled'));
      else proxy.cut();
      await failure;
      await vi.waitFor(() => expect(readdirSync(`${directory}/out`)).toEqual(['file']), 30_000);
      expect(readFileSync(`${directory}/out/file`, 'utf8')).toBe('old');
    },
  );
});
