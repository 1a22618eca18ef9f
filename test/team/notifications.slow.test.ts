import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { claimDelivery, noteOccasion } from '../../server/store/outbox.ts';
import { addReceiver } from '../../server/store/receivers.ts';
import { openStore } from '../../server/store/store.ts';
import { INITDB, startPostgres } from '../support/postgres.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { startReceiver } from '../support/receiver.ts';
import { eventually, startServer } from '../support/server.ts';

const MARKUP = '<!channel> *now* <http://127.0.0.1/|here> & @everyone';
const play = (...tasks) => JSON.stringify([{ hosts: 'localhost', gather_facts: false, tasks }]);
const FILES = {
  'gate.yml': play({ pause: { seconds: 1 } }, { name: 'Ask', pause: { prompt: `${MARKUP} {{ db_password }}` } }),
  'ask.yml': play({ pause: {} }),
  'fails.yml': play({ fail: {} }),
};

describe('notifications', () => {
  let one, two;
  beforeAll(async () => {
    one = await startServer({ files: FILES });
    two = await startServer({ project: one.project, data: one.data });
  });
  afterAll(async () => {
    await two.stop();
    await one.stop();
  });

  async function register(receiver, settings = {}) {
    const added = await one.post('/receivers', { name: 'test', kind: 'webhook', url: receiver.url, ...settings });
    onTestFinished(() => one.request('DELETE', `/receivers/${added.id}`));
    return added;
  }
  const listed = async (id) => (await two.get('/receivers')).receivers.find((receiver) => receiver.id === id);
  const settled = (id) => eventually(async () => (await listed(id)).pending === 0, 'all to arrive');

  it('tell of a gate and of the end, signed, masked and once although two servers run', async () => {
    const [hook, slack] = await Promise.all([startReceiver(), startReceiver()]);
    const { id: hookId, secret } = await register(hook);
    const { id: slackId } = await register(slack, { kind: 'slack', occasions: ['gate.opened'] });
    const id = await one.launch({ playbook: 'gate.yml', extraVars: { db_password: 'not-for-the-chat' } });
    const [{ body: opened }] = await eventually(() => hook.requests.length > 0 && hook.requests);
    await two.post(`/runs/${id}/gates/${opened.gate.id}`, { action: 'continue' });
    await one.waitFor(id);
    await Promise.all([settled(hookId), settled(slackId)]);

    expect(hook.requests.map(({ body }) => body.type)).toEqual(['gate.opened', 'run.succeeded']);
    expect(opened).toMatchObject({
      run: { id },
      gate: { hosts: ['localhost'], prompt: expect.stringContaining(MARKUP) },
    });
    expect([`${one.url}/runs/${id}`, `${two.url}/runs/${id}`]).toContain(opened.link);
    for (const { headers, raw } of hook.requests) {
      const digest = createHmac('sha256', secret).update(`${headers['playhead-timestamp']}.${raw}`).digest('hex');
      expect(headers['playhead-signature']).toBe(`sha256=${digest}`);
    }
    expect(JSON.stringify([hook.requests, slack.requests])).not.toContain('not-for-the-chat');

    expect(slack.requests).toHaveLength(1);
    const { text, blocks } = slack.requests[0].body;
    const parts = (type) => blocks.flatMap((block) => (block.text.type === type ? [block.text.text] : [])).join('\n');
    expect(parts('plain_text')).toContain('&lt;!channel&gt; *now* &lt;http://127.0.0.1/|here&gt; &amp; @everyone');
    expect(parts('mrkdwn')).toMatch(new RegExp(`^<http://127.0.0.1:\\d+/runs/${id}\\|Open in Playhead>$`));
    expect(text).not.toMatch(/[<@*]/);
  });

  it('are tried again, follow no redirect, and hold up neither the run nor other receivers', async () => {
    const [elsewhere, silent] = await Promise.all([startReceiver(), startReceiver(() => {})]);
    const flaky = await startReceiver((response, count) =>
      response.writeHead([307, 500][count - 1] ?? 204, { location: elsewhere.url }).end(),
    );
    const { id: silentId } = await register(silent);
    const { id } = await register(flaky);
    await one.waitFor(await one.launch({ playbook: 'fails.yml' }));
    await settled(id);
    expect(flaky.requests.map(({ body }) => [body.type, body.id])).toEqual(
      Array(3).fill(['run.failed', flaky.requests[0].body.id]),
    );
    expect(elsewhere.requests).toEqual([]);
    expect((await listed(id)).latest).toEqual({ at: expect.any(Number) });
    expect((await listed(silentId)).pending).toBe(1);
  });

  it('reach Slack in order, a second apart, and no sooner than it asks', async () => {
    const times = [];
    const slack = await startReceiver((response, count) => {
      times.push(Date.now());
      response.writeHead(count === 1 ? 429 : 200, { 'retry-after': '3' }).end();
    });
    const { id: receiver } = await register(slack, { kind: 'slack' });
    const id = await one.launch({ playbook: 'ask.yml' });
    await one.waitFor(id, 'waiting');
    await one.post(`/runs/${id}/cancel`);
    await one.waitFor(id);
    await settled(receiver);
    expect(slack.requests.map(({ body }) => /waits|cancelled/.exec(body.text)[0])).toEqual([
      'waits',
      'waits',
      'cancelled',
    ]);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(3000);
    expect(times[2] - times[1]).toBeGreaterThanOrEqual(1000);
  });

  it('keep an address to themselves, refuse a bad one, and say why a test failed', async () => {
    const receiver = await startReceiver((response) => response.writeHead(404).end('private words'));
    const { id, secret } = await register(receiver);
    expect(await one.post(`/receivers/${id}/test`)).toEqual({ error: 'It answered 404.' });
    const kept = ['playhead.db', 'playhead.db-wal'].map((name) => readFileSync(join(one.data, name), 'latin1'));
    const seen = JSON.stringify([await listed(id), await one.get('/audit'), one.output, kept]);
    for (const hidden of ['secret-path', secret]) expect(seen.includes(hidden)).toBe(false);
    for (const url of ['', 'no address', 'file:///nowhere', receiver.url.replace('//', '//user:password@')]) {
      const refused = await one.request('POST', '/receivers', { name: 'bad', kind: 'slack', url });
      expect(refused).toMatchObject({ status: 400, body: { error: expect.stringContaining('url: ') } });
    }
  });
});

it.skipIf(lacks('PostgreSQL', INITDB))('a notification in PostgreSQL goes to one of many who claim it', async () => {
  const cluster = await startPostgres();
  onTestFinished(cluster.stop);
  const store = await openStore(
    { folder: writeProject({}), postgres: (await cluster.createDatabase()).postgres },
    'server',
  );
  onTestFinished(() => store.close());
  const id = await addReceiver(store, 'test', { kind: 'slack', url: (await startReceiver()).url }, ['run.failed']);
  for (const occasion of ['run.failed', 'run.failed', 'run.succeeded']) await noteOccasion(store.db, 'run', occasion);
  const claims = await Promise.all(Array.from({ length: 8 }, () => claimDelivery(store.db, id, 60_000)));
  expect(claims.filter(Boolean)).toMatchObject([{ occasion: 'run.failed', attempts: 1 }]);
});
