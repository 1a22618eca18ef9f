// With PLAYHEAD_SCREENSHOTS set to a folder, it photographs each page there.
import { existsSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { play, startProtected } from '../approval/protected.ts';
import { CHROMIUM, launchBrowser, openPage } from '../support/browser.ts';
import { inspect } from '../support/inspect.ts';
import { lacks } from '../support/programs.ts';
import { eventually } from '../support/server.ts';
import { killRunner } from '../support/team.ts';

const PAUSE = '{pause: {prompt: drained}}';
const MARK = '{{ playbook_dir }}/../{{ mark }}';
const FILES = {
  'deploy.yml': play('all', '{command: "true"}', PAUSE, '{command: "true"}'),
  // The next run cannot look at a host that only this one knew.
  'slow.yml': play(
    'all',
    '{add_host: {name: extra, ansible_connection: local}}',
    `{shell: "touch ${MARK}; while [ -e ${MARK} ]; do sleep 0.2; done", delegate_to: extra}`,
  ),
  'reach.yml': play(
    'all',
    '{add_host: {name: prod1, ansible_connection: local}}',
    '{command: "true", delegate_to: prod1}',
  ),
};

describe.skipIf(lacks('chromium', CHROMIUM ?? false))('a run that waits', () => {
  let team, browser, page;

  beforeAll(async () => {
    [team, browser] = await Promise.all([startProtected(FILES, { approval: false, lock: true }), launchBrowser()]);
    page = await openPage(browser, team.server, { reducedMotion: 'reduce' });
  });
  afterAll(() => Promise.all([browser?.close(), team?.server.stop()]));

  const button = (name) => page.getByRole('button', { name, exact: true });
  const sees = (text) => page.getByText(text).first().waitFor();
  const photograph = (name) => inspect(page, name, { axe: false });
  async function cancel(...ids) {
    for (const id of ids) {
      await team.server.post(`/runs/${id}/cancel`);
      await team.server.waitFor(id, 'cancelled');
    }
  }
  /** What the dialog behind a button says. */
  async function asks(name, picture) {
    await button(name).click();
    const text = await page.getByRole('dialog').or(page.getByRole('alertdialog')).innerText();
    await photograph(picture);
    await page.keyboard.press('Escape');
    return text;
  }

  it('for a lock says whom for, and what its buttons do', async () => {
    const holder = await team.launch('deploy.yml', 'held');
    await team.gateOf(holder);
    const next = await team.launch('reach.yml', 'held', { inventory: ['staging'], concurrent: false });
    await page.visit(`/runs/${next}`);
    await page.getByRole('heading', { name: 'Waits for ann’s run of deploy.yml' }).waitFor();
    await inspect(page, 'lock');
    expect(await asks('Run anyway', 'lock-override')).toContain('beside ann’s run of deploy.yml');
    expect(await asks('Abort run', 'lock-abort')).toContain('What has been changed stays changed');
    await cancel(next, holder);
  });

  it('for the commands of an interrupted run says so', async () => {
    const killed = await team.launch('slow.yml', 'left');
    await eventually(() => existsSync(team.markPath('left')));
    await killRunner(team.server, killed);
    const next = await team.launch('reach.yml', 'left');
    await page.visit('/');
    await sees('Waits for the last commands of');
    await photograph('leftovers-list');
    await page.visit(`/runs/${next}`);
    await page.getByRole('heading', { name: 'Waits for the last commands of ann’s run of slow.yml' }).waitFor();
    await photograph('leftovers');
    expect(await asks('Abort run', 'leftovers-abort')).not.toContain('goes on');
    expect(await asks('Run anyway', 'leftovers-override')).toContain('may still be running');
    await button('Run anyway').click();
    await button('Override the lock').click();
    await team.server.waitFor(next, 'succeeded');
    await cancel(killed);
  });

  it('counts in the title of the tab, but not while it is interrupted', async () => {
    const id = await team.launch('deploy.yml', 'title');
    await page.visit('/');
    await expect.poll(() => page.title()).toContain('(1 waiting)');
    await killRunner(team.server, id);
    await expect.poll(() => page.title()).not.toContain('waiting)');
    expect(await page.getByText('is waiting').count()).toBe(0);
    await team.server.post(`/runs/${id}/resume`);
    await expect.poll(() => page.title()).toContain('(1 waiting)');
    await cancel(id);
  });

  it('can be answered although one of its views has a fault', async () => {
    const id = await team.launch('deploy.yml', 'fault');
    await team.gateOf(id);
    const changes = `**/api/v1/runs/${id}/changes*`;
    await page.route(changes, (route) => route.fulfill({ json: {} }));
    await page.visit(`/runs/${id}?view=changes`);
    await sees('This view cannot be shown');
    await inspect(page, 'fault');
    await page.getByRole('tab', { name: 'Log' }).click();
    await sees('TASK [command]');
    await button('Continue').click();
    await team.server.waitFor(id, 'succeeded');
  });

  it('for approval says why, when it reaches a host late or the rules change under it', async () => {
    const early = await team.launch('deploy.yml', 'protected');
    const pause = await team.gateOf(early);
    await team.owner.ok('PUT', '/projects/default/environments/production', { inventory: ['production'], lock: false });
    await team.answer(team.ann, early, pause);
    await page.visit(`/runs/${early}`);
    await sees('The run was under way when prod1 came to need approval in production.');
    await button('Approve').waitFor();
    await photograph('approval-protected');
    const late = await team.launch('reach.yml', 'joined', { inventory: ['staging'] });
    await page.visit(`/runs/${late}`);
    await sees('The run is about to reach prod1 in production');
    await button('Approve').waitFor();
    await photograph('approval-joined');
    expect(await asks('Reject', 'approval-reject')).toContain('What has been changed stays changed');
    await cancel(early, late);
  });
});
