import { expect, it, onTestFinished } from 'vitest';
import { applyEvent, createRunState, snapshot } from '../../shared/run-state/index.ts';
import { startServer } from '../support/server.ts';

it("gives the state at any place of a long run's log, also after a restart", async () => {
  const playbook = `- hosts: all\n  gather_facts: false\n  tasks:\n${'    - debug:\n'.repeat(36)}`;
  const server = await startServer({
    files: { hosts: 'host[1:500] ansible_connection=local\n', 'site.yml': playbook },
  });
  onTestFinished(server.stop);
  const id = await server.launch({ playbook: 'site.yml', inventory: ['hosts'] });
  await server.waitFor(id);
  const events = await server.events(id);
  expect(events.length).toBeGreaterThan(18_000);

  async function check(at) {
    const state = createRunState();
    for (const event of events.slice(0, at)) applyEvent(state, event);
    expect(await server.get(`/runs/${id}/snapshot?at=${at}`)).toEqual({ seq: state.seq, state: snapshot(state) });
  }
  for (const at of [17_999, 0, 8001, 999_999]) await check(at);
  await server.restart();
  await Promise.all([12_345, 3, 17_000].map(check));
  expect((await server.request('GET', `/runs/${id}/snapshot?at=soon`)).status).toBe(400);
});
