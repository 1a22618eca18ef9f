// What the hosts themselves have noted of project/site.yml, and how that must agree with the run's log.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

export function readTrace(host) {
  return readFileSync(join(host.scratch, 'trace'), 'utf8').split('\n').slice(0, -1);
}

export function writeTrace(host, lines) {
  writeFileSync(join(host.scratch, 'trace'), lines.map((line) => `${line}\n`).join(''));
}

export function expectedLabels({ name }) {
  const zone = `each-block ${name === 'host1' ? 'survived' : 'each-rescue'} each-always`;
  const batches = `same-token each-item each-item each-item ${zone} ${zone} attempt attempt same-side same-side handler`;
  return `${batches} same-ticket handler each-round each-round each-part each-part same-token handler`.split(' ');
}

/** The trace is the playbook's steps in order, as far as it goes, and nothing random was drawn a second time. */
export function expectInOrder(host) {
  const lines = readTrace(host).map((line) => line.split(' '));
  expect(lines.map(([label]) => label)).toEqual(expectedLabels(host).slice(0, lines.length));
  for (const [label] of lines) {
    const values = lines.filter(([other]) => other === label).map(([, value]) => value);
    if (label.startsWith('same-')) expect(new Set(values).size, `${label}: ${values}`).toBe(1);
    if (label.startsWith('each-')) expect(new Set(values).size, `${label}: ${values}`).toBe(values.length);
  }
}

/** How many commands the log says have ended on a host. */
export function loggedCommands(events, { name }) {
  const rows = new Set(events.filter(({ action }) => action === 'shell').map(({ task }) => task));
  const ended = events.filter((event) => {
    if (event.host !== name || !rows.has(event.task)) return false;
    if (event.type === 'host.retry') return true;
    return event.status === 'changed' && (event.type === 'host.item' || event.items === undefined);
  });
  return ended.length;
}

/** The log has no gap, and tells of nothing twice. */
export function expectWholeLog(events) {
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  const once = /^(?:run\.(?:started|finished)|(?:play|task)\.started|host\.(?:finished|item|retry)|gate\.)/;
  const told = events
    .filter(({ type }) => once.test(type))
    .map((event) => JSON.stringify(event, ['type', 'play', 'task', 'host', 'hosts', 'index', 'attempt', 'gate', 'id']));
  expect(told.filter((event, index) => told.indexOf(event) !== index)).toEqual([]);
  const count = (type) => events.filter((event) => event.type === type).length;
  expect(count('gate.closed')).toBe(count('gate.opened'));
}
