import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { findProgram, lacks, TOOLS } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const COMPOSE = findProgram('docker-compose', [join(TOOLS, 'compose/bin')]);

describe.skipIf(lacks('docker-compose', COMPOSE ?? false))('docker-compose.yml', () => {
  it('is valid with generated secrets, and refused without them', () => {
    const folder = writeProject({ 'docker-compose.yml': readFileSync(join(ROOT, 'docker-compose.yml'), 'utf8') });
    const options = { cwd: folder, encoding: 'utf8', env: { PATH: process.env.PATH, HOME: folder } };
    const config = () => spawnSync(COMPOSE, ['config', '--format', 'json'], options);
    const makeSecrets = () => spawnSync(join(ROOT, 'docker/make-secrets'), options).status;
    expect(config().stderr).toContain('run docker/make-secrets');

    expect(makeSecrets()).toBe(0);
    const secrets = readFileSync(join(folder, '.env'), 'utf8');
    expect(makeSecrets()).not.toBe(0);
    expect(readFileSync(join(folder, '.env'), 'utf8')).toBe(secrets);
    expect(statSync(join(folder, '.env')).mode & 0o777).toBe(0o600);

    const { services } = JSON.parse(config().stdout);
    const { PLAYHEAD_DATABASE_URL, PLAYHEAD_KEY } = services.server.environment;
    expect(secrets).toContain(`PLAYHEAD_KEY=${PLAYHEAD_KEY}\n`);
    expect(new URL(PLAYHEAD_DATABASE_URL).password).toBe(services.postgres.environment.POSTGRES_PASSWORD);
    for (const name of ['worker1', 'worker2'])
      expect(services[name].environment).toEqual({ PLAYHEAD_DATABASE_URL, PLAYHEAD_KEY });
    expect(Object.values(services).flatMap(({ ports = [] }) => ports)).toMatchObject([{ host_ip: '127.0.0.1' }]);
  });
});

describe('the demo', () => {
  it.skipIf(lacks('ssh-keygen'))('makes its keys once, and knows its hosts by theirs', () => {
    const folder = writeProject({});
    const make = () => {
      execFileSync(join(ROOT, 'docker/make-demo-keys'), [folder]);
      return execFileSync('ssh-keygen', ['-F', 'web2', '-f', join(folder, 'client/known_hosts')], { encoding: 'utf8' });
    };
    const known = make();
    expect(known).toContain(readFileSync(join(folder, 'host/key.pub'), 'utf8').split(' ')[1]);
    expect(make()).toBe(known);
  });

  it('has a playbook that runs', async () => {
    const folder = writeProject({});
    cpSync(join(ROOT, 'docker/demo'), folder, { recursive: true });
    const site = `site=${folder}/{{inventory_hostname}}`;
    expect((await runCli(folder, ['run', 'site.yml', '-c', 'local', '-e', site])).code).toBe(0);
    expect(readFileSync(join(folder, 'web3/index.html'), 'utf8')).toBe('Release 1.0 on web3\n');
  });
});
