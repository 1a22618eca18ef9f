import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { CHROMIUM, launchBrowser, openPage } from '../support/browser.ts';
import { lacks } from '../support/programs.ts';
import { startServer, writeFiles } from '../support/server.ts';

const steps = (count) =>
  Array.from({ length: count }, (_, place) => ({ name: `Step ${place + 1}.`, debug: {}, changed_when: place % 2 > 0 }));
const pause = { name: 'Wait', pause: {}, run_once: true };
const linger = { name: 'Linger', wait_for: { path: '{{ playbook_dir }}/go', timeout: 600 } };
const playbook = (hosts, tasks) => JSON.stringify([{ hosts, gather_facts: false, tasks }]);
const files = {
  hosts: 'host[1:200] ansible_connection=local\n',
  'narrow.yml': playbook('all[0:2]', [pause, ...steps(80), linger, pause]),
  'mixed.yml': playbook('all[0:79]', [
    { debug: {}, when: 'inventory_hostname is search("[12]")', changed_when: 'inventory_hostname is search("2")' },
    { fail: {}, when: 'inventory_hostname is search("3")' },
    { name: 'Last', debug: {} },
  ]),
  'wide.yml': playbook('all', steps(50)),
};

describe.skipIf(lacks('chromium', CHROMIUM ?? false))('a matrix that is longer than the page', () => {
  let server, browser, page;

  beforeAll(async () => {
    [server, browser] = await Promise.all([startServer({ files }), launchBrowser()]);
    page = await openPage(browser, server, { reducedMotion: 'reduce' });
  });
  afterEach(() => expect(page.problems.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  const row = (task) => page.getByRole('row').filter({ hasText: task });
  /** In the order of the document. */
  const drawnSteps = () =>
    page.evaluate(() =>
      [...document.querySelectorAll('.matrix-line:has([title^=Step])')].map((line) => ({
        top: line.offsetTop,
        text: `${line.querySelector('.matrix-task').textContent} ${line.lastElementChild.dataset.status}`,
      })),
    );

  it('follows the run, and stays where a person scrolls to while the run goes on', async () => {
    await page.visit(`/runs/${await server.launch({ playbook: 'narrow.yml', inventory: ['hosts'] })}`);
    await row('Wait').getByRole('gridcell', { name: 'host1: Waiting' }).waitFor();
    await page.getByRole('button', { name: 'Continue', exact: true }).click();
    await row('Linger').getByRole('gridcell', { name: 'host3: Running' }).waitFor();
    const streamed = (await drawnSteps()).toSorted((one, other) => one.top - other.top);
    expect(streamed.slice(-10).map(({ text }) => text)).toEqual(
      steps(80)
        .slice(-10)
        .map(({ name, changed_when }) => `${name} ${changed_when ? 'changed' : 'ok'}`),
    );

    writeFiles(server.project, { go: '' });
    await row('Wait').getByRole('gridcell', { name: 'host1: Waiting' }).waitFor();
    const tops = (await drawnSteps()).map(({ top }) => top);
    expect(tops).toEqual(tops.toSorted((one, other) => one - other));
    await page.waitForFunction(() => document.querySelector('.matrix').scrollTop > 1500);
    // A scroll is reported with the next frame.
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
    await page.getByRole('grid').evaluate((matrix) => matrix.scrollTo({ top: 0 }));
    await row('Step 1.').getByRole('gridcell', { name: 'host3: OK' }).waitFor();
    await page.getByRole('button', { name: 'Continue', exact: true }).click();
    await page.locator('.run-header [data-status=succeeded]').waitFor();
    expect(await row('Step 1.').count()).toBe(1);
    expect(await row('Step 80.').count()).toBe(0);
  });

  it('draws the glyph of each cell in its middle, also when scrolled sideways and in forced colours', async () => {
    const id = await server.launch({ playbook: 'mixed.yml', inventory: ['hosts'] });
    await server.waitFor(id);
    await page.visit(`/runs/${id}?columns=cells`);
    await page.getByRole('grid').evaluate((matrix) => matrix.scrollTo({ left: 500 }));
    await row('Last').getByRole('gridcell', { name: 'host44: OK' }).waitFor();
    await page.emulateMedia({ forcedColors: 'active' });
    const cells = await page.locator('.matrix-cell').evaluateAll((all) =>
      all.map((cell) => {
        const box = cell.getBoundingClientRect();
        const middle = (line, point) => {
          const { x, y } = point.matrixTransform(line.getScreenCTM());
          return Math.hypot(x - box.x - box.width / 2, y - box.y - box.height / 2) < 1;
        };
        const markers = [...cell.parentElement.querySelectorAll('polyline')]
          .filter((line) => [...line.points].slice(1, -1).some((point) => middle(line, point)))
          .map((line) => document.querySelector(line.getAttribute('marker-mid').slice('url('.length, -1)));
        return {
          status: cell.dataset.status ?? '',
          glyph: markers.map((marker) => marker.dataset.glyph).join(),
          legible: markers.every((marker) => getComputedStyle(marker).color === getComputedStyle(cell).color),
        };
      }),
    );
    await page.emulateMedia({ forcedColors: 'none' });
    expect(new Set(cells.map(({ status }) => status))).toEqual(new Set(['', 'ok', 'changed', 'skipped', 'failed']));
    expect(cells.filter(({ status, glyph, legible }) => glyph !== status || !legible)).toEqual([]);
  });

  it('marks the selected cell, tab and filter, and the track of the replay, in forced colours', async () => {
    const id = await server.launch({ playbook: 'mixed.yml', inventory: ['hosts'] });
    await server.waitFor(id);
    await page.emulateMedia({ forcedColors: 'active' });
    await page.visit(`/runs/${id}?columns=cells&task=1&host=host2`);
    const style = (selector, name) =>
      page.locator(selector).evaluate((element, key) => getComputedStyle(element)[key], name);
    expect(await style('.matrix-cell[aria-selected=true]', 'outlineStyle')).toBe('solid');
    expect(await style('.run-toolbar [role=tab][aria-selected=true]', 'borderBottomWidth')).toBe('3px');
    expect(await style('.replay-bar [aria-pressed=true]', 'borderBottomWidth')).toBe('3px');
    expect(await style('.scrubber-track', 'backgroundImage')).toContain('linear-gradient');
    await page.emulateMedia({ forcedColors: 'none' });
  });

  it('shows far places of a replay as they were, also after the server has started again', async () => {
    const id = await server.launch({ playbook: 'wide.yml', inventory: ['hosts'] });
    await server.waitFor(id);
    const results = (await server.events(id)).filter(({ type }) => type === 'host.finished');
    const strip = (task) => row(task).getByRole('gridcell').getByRole('img').getAttribute('aria-label');
    async function seek(step, hosts) {
      const { seq } = results[(step - 1) * 200 + hosts - 1];
      await page.getByRole('slider').fill(String(seq));
      await page.locator(`.run[data-seq="${seq}"]`).waitFor();
      expect(await row(`Step ${step + 1}.`).count()).toBe(0);
    }

    await page.visit(`/runs/${id}`);
    await seek(48, 70);
    expect([await strip('Step 47.'), await strip('Step 48.')]).toEqual(['200 ok', '70 changed']);
    await server.restart();
    await seek(25, 3);
    expect([await strip('Step 24.'), await strip('Step 25.')]).toEqual(['200 changed', '3 ok']);
    await seek(25, 9);
    expect(await strip('Step 25.')).toBe('9 ok');
    // This line has shown other rows before.
    await row('Step 24.').getByRole('gridcell').click();
    await page.waitForURL((url) => url.searchParams.get('task') === '24');
  });
});
