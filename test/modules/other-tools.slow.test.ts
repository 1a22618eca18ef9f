// The file, command and fact modules on hosts whose tools are not GNU's.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commandBehaviour } from '../support/command-behaviour.ts';
import { fileModuleTests } from '../support/file-behaviour.ts';
import { testHosts } from '../support/hosts.ts';
import { runModule } from '../support/modules.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { startSshd } from '../support/sshd.ts';

const RUST_COREUTILS = '/usr/lib/cargo/bin/coreutils';

/** `tools` gives the host's `PATH`, and may put programs in the folder that it is handed. */
function onHostWith(tools: (folder: string) => string, { garblesNames = false } = {}) {
  const hosts = testHosts();
  let sshd: Awaited<ReturnType<typeof startSshd>>;
  beforeAll(async () => {
    sshd = await startSshd({
      config(directory: string) {
        mkdirSync(join(directory, 'bin'));
        return [`SetEnv HOME=${directory}/home PATH=${tools(join(directory, 'bin'))}`];
      },
    });
  });
  afterAll(async () => {
    await hosts.close();
    await sshd.stop();
  });
  const open = (request?: object) =>
    hosts.open({ ...sshd.hosts[0].variables, ansible_shell_executable: 'sh' }, request);
  fileModuleTests(open, { garblesNames });
  commandBehaviour(open);
  return open;
}

describe.skipIf(lacks('sshd') || lacks('busybox'))('with nothing but busybox', () => {
  const open = onHostWith((folder) => {
    const busybox = findProgram('busybox');
    const applets = execFileSync(busybox, ['--list'], { encoding: 'utf8' }).trim().split('\n');
    for (const name of applets) symlinkSync(busybox, join(folder, name));
    return folder;
  });

  test('an archive is downloaded with wget', async ({ onTestFinished }) => {
    const directory = writeProject({ 'app/file': 'text', 'out/other': '' });
    const archive = execFileSync('tar', ['-cz', '-C', directory, 'app']);
    const server = createServer((_request, response) => response.end(archive));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const [src, dest] = [`http://127.0.0.1:${server.address().port}/app.tgz`, join(directory, 'out')];
    await runModule(open(), 'unarchive', { src, dest, remote_src: true });
    expect(readdirSync(dest, { recursive: true }).sort()).toEqual(['app', 'app/file', 'other']);
  });
});

describe.skipIf(lacks('sshd') || lacks('rust-coreutils', existsSync(RUST_COREUTILS)))("with Rust's coreutils", () => {
  // Debian 12's version replaces the bytes of a name that are not UTF-8.
  onHostWith(() => `${RUST_COREUTILS}:/usr/bin:/bin`, { garblesNames: true });
});
