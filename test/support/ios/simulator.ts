import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import ssh2 from 'ssh2';
import { Configuration, FACTORY } from './configuration.ts';
import { Terminal } from './terminal.ts';

const PASSWORD = 'login-pa55word';

/**
 * Starts an SSH server on loopback that behaves like a small Cisco IOS router. It gives the device: `variables` for an
 * inventory, `running`, `startup`, the `log` of every command, the number of `logins`, `reset()`, `hangUp()`, `stop()`.
 *
 * Options, which can also be set later: `enablePassword`; `loginLevel`; `archive`; `alwaysPages`; `takesKeys`; `replies` by command;
 * `greeting`, pieces with a pause after each; `hostKey`, only at the start, which signs by `hostKeyAlgorithm`;
 * `pieceBytes`, to split all output; `onCommand(line, terminal)`, which is awaited before each command is carried out.
 */
export async function startIos(options = {}) {
  const clients = new Set();
  const device = {
    greeting: ['\n'],
    logins: 0,
    ...options,
    reset() {
      const running = new Configuration(FACTORY);
      Object.assign(device, { running, startup: running.text(), log: [], counter: 0 });
    },
    hangUp() {
      for (const client of clients) client.end();
    },
    async stop() {
      device.hangUp();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  device.reset();

  function serve(stream) {
    device.logins++;
    async function* keys() {
      for await (const chunk of stream.setEncoding('utf8')) yield* chunk;
    }
    async function write(text, { pause = false } = {}) {
      const bytes = Buffer.from(text.replaceAll('\n', '\r\n'));
      const size = device.pieceBytes ?? bytes.length;
      for (let at = 0; at < bytes.length; at += size) {
        stream.write(bytes.subarray(at, at + size));
        if (device.pieceBytes) await new Promise(setImmediate);
      }
      if (pause && device.greeting.length > 1) await sleep(250);
    }
    new Terminal(device, keys(), write).run().catch(() => stream.destroy());
  }

  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const hostKeys = [options.hostKey ?? privateKey.export({ type: 'sec1', format: 'pem' })];
  const server = new ssh2.Server({ hostKeys }, (client) => {
    client.on('handshake', ({ serverHostKey }) => (device.hostKeyAlgorithm = serverHostKey));
    clients.add(client);
    client.setNoDelay(true);
    client.on('error', () => {}).on('close', () => clients.delete(client));
    client.on('authentication', (attempt) => {
      if (attempt.method === 'publickey' && options.takesKeys) return attempt.accept();
      return attempt.method === 'password' && attempt.password === PASSWORD
        ? attempt.accept()
        : attempt.reject(['password']);
    });
    client.on('session', (accept) =>
      accept()
        .on('pty', (grant) => grant?.())
        .on('shell', (open) => serve(open())),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  device.variables = {
    ansible_connection: 'ansible.netcommon.network_cli',
    ansible_network_os: 'cisco.ios.ios',
    ansible_host: '127.0.0.1',
    ansible_port: server.address().port,
    ansible_user: 'operator',
    ansible_password: PASSWORD,
    ansible_host_key_checking: false,
    ansible_ssh_common_args: '-F none -o UserKnownHostsFile=/dev/null',
  };
  return device;
}
