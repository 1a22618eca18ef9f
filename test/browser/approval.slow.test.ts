// With PLAYHEAD_SCREENSHOTS set to a folder, it photographs each page there.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { play, RARELY, startProtected } from '../approval/protected.ts';
import { CHROMIUM, launchBrowser, openPage } from '../support/browser.ts';
import { inspect } from '../support/inspect.ts';
import { lacks } from '../support/programs.ts';
import { writeFiles } from '../support/server.ts';

const DEPLOY = '/projects/default/launches/deploy';

describe.skipIf(lacks('chromium', CHROMIUM ?? false))('approval on a phone', () => {
  let team, browser, page;

  beforeAll(async () => {
    const production = '[web]\nweb[01:16] ansible_connection=local\n';
    [team, browser] = await Promise.all([
      startProtected({
        production,
        'site.yml': play(
          'all',
          '{copy: {content: "version={{ version }}\\n", dest: "{{ playbook_dir }}/../app.conf"}, run_once: true, diff: true}',
        ),
      }),
      launchBrowser(),
    ]);
    page = await openPage(browser, team.server, { viewport: { width: 390, height: 844 }, reducedMotion: 'reduce' });
    const inputs = [{ name: 'version', type: 'choice', choices: ['1.4.2', '1.5.0'], default: '1.4.2' }];
    await team.ann.ok('PUT', DEPLOY, {
      playbook: 'site.yml',
      inventory: 'production',
      limit: 'web',
      inputs,
    });
  });
  afterAll(() => Promise.all([browser?.close(), team?.server.stop()]));

  const button = (name) => page.getByRole('button', { name, exact: true });
  const sees = (text) => page.getByText(text).first().waitFor();

  it('shows who asks, why, and for what, and takes the answer', async () => {
    const note = 'Fixes the <b>checkout</b> timeout that customers have seen since Monday';
    const settings = { playbook: 'site.yml', inventory: 'production', limit: 'web', extraVars: { version: '1.5.0' } };
    const check = (await team.ann.ok('POST', '/runs', { ...settings, note, check: true })).id;
    await team.server.waitFor(check, 'succeeded');
    const { id } = await team.ann.ok('POST', `/runs/${check}/apply`);
    await page.visit(`/runs/${id}`);
    await button('Approve').waitFor();
    const facts = await page.locator('.approval-facts').innerText();
    const told = [
      'ann',
      note,
      'default',
      'production',
      'site.yml',
      'version = 1.5.0',
      'limit = web',
      '16 hosts',
      'web01',
    ];
    expect(told.filter((words) => !facts.includes(words))).toEqual([]);
    await sees('version=1.5.0');
    await inspect(page, 'approval');
    await button('Approve').click();
    await sees('Approved by admin');
  });

  it('lets an admin allow emergencies, and then approve their own run with a reason', async () => {
    await page.visit('/settings/environments');
    await sees('16 hosts of production');
    await inspect(page, 'environments');
    await button('Edit production').click();
    await page.getByLabel(/in an emergency/).check();
    await page.getByLabel('bob').waitFor();
    await inspect(page, 'environment-form');
    await button('Save').click();
    await sees('admins alone in an emergency');

    const { id } = await team.server.post(`${DEPLOY}/runs`);
    await page.visit(`/runs/${id}`);
    await page.getByLabel(/why it cannot wait/).fill('The site is down');
    await inspect(page, 'emergency');
    await button('Approve').click();
    await sees('Approved by admin in an emergency (“The site is down”)');
  });

  it('shows the edits that were made after the approval', async () => {
    const files = (port, key) => ({
      'templates/app.conf.j2': `[server]\nhost = {{ inventory_hostname }}\nport = ${port}\nbanner = <b>${'welcome '.repeat(20)}${port}</b>\n`,
      'files/id_deploy': key,
    });
    const reads = "{{ lookup('template', 'app.conf.j2') }}{{ lookup('file', 'id_deploy') }}";
    writeFiles(team.server.project, {
      'edited.yml': play('all', `{name: Configure, copy: {content: "${reads}", dest: "{{ playbook_dir }}/../edited"}}`),
      ...files(8080, 'one key'),
    });
    const id = await team.launch('edited.yml', 'none', { limit: 'web01,web02', note: 'Moves the port' });
    await team.gateOf(id);
    writeFiles(team.server.project, files(9191, 'another'));
    await team.pass(id);
    await page.visit(`/runs/${id}`);
    await sees('port = 9191');
    await sees('has no diff: it is no playbook');
    await sees('"Configure" waits until the edits are approved');
    expect(await page.locator('.approval-facts').innerText()).toContain('web01, web02');
    await inspect(page, 'edited');
    await button('Reject').click();
    await sees('Reject this run?');
    await inspect(page, 'edited-reject', { axe: false });
    await page.keyboard.press('Escape');
    await button('Approve').click();
    await team.server.waitFor(id, 'succeeded');
    await sees('Approved by admin');
    await inspect(page, 'edited-approved', { axe: false });
  });

  it('shows the step that a check run is about to run for real', async () => {
    const tasks = ['{name: Look around, ping: {}}', '{name: Refresh the cache, command: "true", check_mode: false}'];
    writeFiles(team.server.project, { 'real.yml': play('all', ...tasks) });
    const id = await team.launch('real.yml', 'none', { limit: 'web01,web02', check: true });
    await page.visit(`/runs/${id}`);
    await button('Approve').waitFor();
    await sees('"Refresh the cache" has check_mode: false');
    await page.getByRole('group', { name: 'The step' }).getByText('command: "true"').waitFor();
    await inspect(page, 'real-step');
    await button('Show earlier lines').click();
    await page.getByRole('group', { name: 'The step' }).getByText('Look around').waitFor();
    await button('Approve').click();
    await team.server.waitFor(id, 'succeeded');
    await sees('Approved by admin');
    await inspect(page, 'real-step-approved', { axe: false });
  });

  it('approves a schedule ahead', async () => {
    await team.ann.ok('PUT', `${DEPLOY}/schedule`, RARELY);
    await page.visit('/saved');
    await button('Approve deploy ahead').click();
    await sees('version = 1.4.2');
    await inspect(page, 'ahead');
    await button('Approve').click();
    await sees('The scheduled runs of deploy are approved.');
  });
});
