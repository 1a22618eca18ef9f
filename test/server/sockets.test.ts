import { io } from 'socket.io-client';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startProxy } from '../support/proxy.ts';
import { eventually, startServer } from '../support/server.ts';
import { FILES, playbook, request } from './playbooks.ts';

let server;
const sockets = [];
beforeAll(async () => {
  const many = '{debug: {msg: "é {{ item }}"}, loop: "{{ range(2000) | list }}"}';
  server = await startServer({ files: { ...FILES, 'long.yml': playbook([many, 'pause:', many]) } });
});
afterAll(async () => {
  for (const socket of sockets) socket.close();
  await server?.stop();
});

function connect(port = server.port) {
  const options = { transports: ['websocket'], auth: { token: server.token }, forceNew: true };
  sockets.push(io(`http://127.0.0.1:${port}`, { ...options, reconnectionDelay: 10, reconnectionDelayMax: 100 }));
  return sockets.at(-1);
}

/** Keeps every event that arrives, so that a repeated one would show. */
function follow(socket, run, onBatch) {
  const events = [];
  socket.on('connect', () => socket.emit('subscribe', { run, after: events.length }));
  socket.on('events', (batch, acknowledge) => {
    events.push(...batch.events);
    onBatch(acknowledge);
  });
  return events;
}

it('gives each event once through cuts and a restart, and lets a stalled viewer catch up', async () => {
  const proxy = await startProxy({ port: server.port });
  const id = await server.launch(request('long.yml'));
  let batches = 0;
  const cut = follow(connect(proxy.port), id, (acknowledge) => (++batches % 2 ? proxy.cut() : acknowledge()));
  const { openGates } = await server.waitFor(id, 'waiting');
  await server.restart();

  const held = [];
  let stalling = true;
  const stalled = follow(connect(), id, (acknowledge) => (stalling ? held.push(acknowledge) : acknowledge()));
  await eventually(() => held.length > 0);
  await server.post(`/runs/${id}/gates/${openGates[0].id}`, { action: 'continue' });
  await eventually(() => cut.at(-1)?.type === 'run.finished');
  expect(held).toHaveLength(1);
  stalling = false;
  held[0]();
  await eventually(() => stalled.at(-1).type === 'run.finished');

  const stored = JSON.stringify(await server.events(id));
  expect(cut.length).toBeGreaterThan(12_000);
  expect(proxy.connections).toBeGreaterThan(2);
  expect([cut, stalled].map((events) => JSON.stringify(events) === stored)).toEqual([true, true]);
  await proxy.stop();
});

it('pushes open gates and changed runs to those who watch', async () => {
  const socket = connect();
  let gates;
  const statuses = new Map();
  socket.on('gates', (all) => (gates = all));
  socket.on('runs', (runs) => runs.forEach((run) => statuses.set(run.id, run.status)));
  await socket.emitWithAck('watch', {});
  const id = await server.launch(request('gate.yml'));
  await eventually(() => gates.length > 0);
  expect(gates).toMatchObject([{ run: id, playbook: 'gate.yml', prompt: 'Go on?' }]);
  await server.post(`/runs/${id}/gates/${gates[0].id}`, { action: 'abort' });
  await eventually(() => gates.length === 0 && statuses.get(id) === 'cancelled');
});

it('refuses a subscription that is malformed or names no run', async () => {
  const socket = connect();
  expect(await socket.emitWithAck('subscribe', { run: 'none', after: 0 })).toEqual({
    ok: false,
    error: 'There is no run none.',
  });
  for (const bad of [null, 'text', { run: 'none', after: -1 }]) {
    expect(await socket.emitWithAck('subscribe', bad)).toMatchObject({ ok: false });
  }
});
