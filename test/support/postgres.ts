import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { findProgram } from './programs.ts';

const DEBIAN = '/usr/lib/postgresql';
const NOBODY = 65_534;
const PASSWORD = 'password-of-the-database';

export const INITDB = findProgram(
  'initdb',
  existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [],
);

export async function unusedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

export async function query(url, text, values = []) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** Starts a PostgreSQL of its own on loopback, in a temporary folder. It refuses to run as root. */
export async function startPostgres({ settings = ['fsync=off'] } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'playhead-postgres-'));
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(root, user.uid, user.gid);
  const run = (program, ...args) =>
    promisify(execFile)(join(dirname(INITDB), program), ['-D', 'data', ...args], { cwd: root, ...user });
  writeFileSync(join(root, 'password'), PASSWORD, { mode: 0o644 });
  await run('initdb', '-U', 'playhead', '--pwfile=password', '-A', 'scram-sha-256', '-E', 'UTF8', '--no-locale', '-N');
  const port = await unusedPort();
  const options = [`port=${port}`, 'listen_addresses=127.0.0.1', 'unix_socket_directories=', ...settings];
  const urlOf = (name) => `postgres://playhead:${PASSWORD}@127.0.0.1:${port}/${name}`;
  let databases = 0;

  const postgres = {
    port,
    password: PASSWORD,
    start: () => run('pg_ctl', 'start', '-l', 'log', '-o', options.map((option) => `-c ${option}`).join(' ')),
    /** `immediate` is a crash. */
    halt: (mode = 'immediate') => run('pg_ctl', 'stop', '-m', mode),

    /** A new database with a key: `env` is for commands, and `postgres` for a store's location. */
    async createDatabase(clauses = '') {
      const name = `test${++databases}`;
      await query(urlOf('postgres'), `create database ${name} ${clauses}`);
      const [url, key] = [urlOf(name), randomBytes(32).toString('hex')];
      return {
        url,
        env: { PLAYHEAD_DATABASE_URL: url, PLAYHEAD_KEY: key },
        postgres: { url, key: { text: key, source: 'PLAYHEAD_KEY' } },
      };
    },

    async stop() {
      await postgres.halt().catch(() => {});
      rmSync(root, { recursive: true, force: true });
    },
  };
  await postgres.start();
  return postgres;
}
