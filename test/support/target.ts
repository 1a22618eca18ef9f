import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const SCRIPT = fileURLToPath(new URL('target', import.meta.url));
const run = promisify(execFile);

/**
 * Starts a throwaway host of the kind `debian` or `busybox`: see the script `target`. It needs root, and tests that use
 * it belong in test/target/.
 *
 * It gives `inventory`, `passwordInventory`, the host's connection `variables`, `directory`, `stop()`, and
 * `ssh(script)`, which runs a script there through OpenSSH and gives its output.
 */
export async function startTarget(kind = 'debian') {
  // An overlay's upper layer needs a real file system, which /tmp may not be.
  const directory = mkdtempSync('/var/tmp/playhead-test-target-');
  const at = (name) => join(directory, name);
  await run(SCRIPT, ['up', directory, kind]);
  return {
    directory,
    inventory: at('inventory.ini'),
    passwordInventory: at('inventory-password.ini'),
    variables: {
      ansible_host: '127.0.0.1',
      ansible_port: Number(/^Port (\d+)/m.exec(readFileSync(at('ssh_config'), 'utf8'))[1]),
      ansible_user: kind === 'debian' ? 'deploy' : 'root',
      ansible_ssh_private_key_file: at('key'),
      ansible_ssh_common_args: `-F none -o UserKnownHostsFile=${at('known_hosts')}`,
    },
    ssh: async (script) => (await run('ssh', ['-nF', at('ssh_config'), 'target', script])).stdout,
    async stop() {
      await run(SCRIPT, ['down', directory]);
      rmSync(directory, { recursive: true });
    },
  };
}
