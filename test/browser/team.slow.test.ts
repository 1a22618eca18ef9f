// With PLAYHEAD_SCREENSHOTS set to a folder, it photographs each page there, wide and narrow.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FILES, HOSTS, playbook } from '../server/playbooks.ts';
import { CHROMIUM, launchBrowser, openPage } from '../support/browser.ts';
import { inspect } from '../support/inspect.ts';
import { lacks } from '../support/programs.ts';
import { startReceiver } from '../support/receiver.ts';
import { startServer } from '../support/server.ts';
import { caller, createRepository, PASSWORD } from '../support/team.ts';

describe.skipIf(lacks('chromium', CHROMIUM ?? false) || lacks('git'))('a team in the browser', () => {
  let server, browser, page, repository, commit, runPath;

  beforeAll(async () => {
    [server, browser] = await Promise.all([startServer({ files: FILES }), launchBrowser()]);
    repository = createRepository(server.root, 'shop');
    commit = repository.commit({ hosts: HOSTS, 'site.yml': playbook(['{name: Confirm the release, pause: {}}']) });
    page = await openPage(browser, server, { reducedMotion: 'reduce' });
  });
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  const button = (name) => page.getByRole('button', { name, exact: true });
  const link = (name) => page.getByRole('link', { name, exact: true });
  const dialog = () => page.getByRole('dialog');
  const sees = (text) => page.getByText(text).first().waitFor();

  async function fill(fields, within = dialog()) {
    for (const [label, text] of Object.entries(fields)) await within.getByLabel(label, { exact: true }).fill(text);
  }

  async function confirm(name = 'Save') {
    await dialog().getByRole('button', { name, exact: true }).click();
  }

  async function fromAccountMenu(name) {
    await page.getByRole('button', { name: /^Account/ }).click();
    await page.getByRole('menuitem', { name }).click();
  }

  it('adds a receiver of notifications, shows its secret once and its failure, and deletes it', async () => {
    const receiver = await startReceiver((response) => response.writeHead(500).end());
    await page.visit('/settings/notifications');
    await button('New receiver').click();
    await fill({ Name: 'Pager', Address: receiver.url });
    await dialog().getByRole('combobox').selectOption('Signed webhook');
    await dialog().getByLabel('A run succeeds').uncheck();
    await inspect(page, 'receiver-form');
    await confirm('Add it');
    expect(await dialog().getByLabel('Signing secret', { exact: true }).inputValue()).toHaveLength(43);
    await button('Close').click();
    await button('Test').click();
    await sees('It answered 500.');
    await inspect(page, 'receivers');
    await button('Delete Pager').click();
    await confirm('Delete');
    await sees('Nobody is told yet');
  });

  it('adds a project, a person, a role and a credential', async () => {
    await page.visit('/');
    await fromAccountMenu('Settings');
    await link('Projects').click();
    await button('Add a project').click();
    await fill({ Name: 'shop', Address: repository.address, Branch: 'live' });
    await confirm();
    await sees('has no branch live');
    await inspect(page, 'project-form');
    await fill({ Branch: 'main' });
    await confirm();
    await button('Project: default').click();
    await page.getByRole('menuitem', { name: 'shop' }).click();
    await inspect(page, 'projects');

    await link('People').click();
    await button('Add a person').click();
    await fill({ Name: 'reviewer', Password: PASSWORD });
    await confirm();
    await sees('viewer in shop');
    await inspect(page, 'people');
    await link('Roles').click();
    await button('Change the role of reviewer').click();
    await dialog().getByRole('combobox').press('ArrowDown');
    await sees('reviewer is viewer in shop now, and will be approver instead');
    expect((await server.get('/projects/shop/members')).members[0].role).toBe('viewer');
    await confirm('Change to approver');
    await dialog().waitFor({ state: 'detached' });
    await page.locator('.entries').getByText('approver', { exact: true }).waitFor();
    await button('Give a role').click();
    await fill({ Name: 'Reviewer' });
    await button('Lower to viewer').waitFor();
    await inspect(page, 'role-form');
    await confirm('Go back');
    await inspect(page, 'roles');

    await link('Credentials').click();
    await button('Add a credential').click();
    await fill({ Name: 'sudo' });
    await dialog().getByLabel('Kind').selectOption('becomePassword');
    await fill({ Password: 'for-becoming' });
    await confirm();
    await sees('Become password · saved by admin');
    await inspect(page, 'credentials');
  });

  it("follows someone else's change, and keeps a typed form through a failing request and a restart", async () => {
    const other = caller(server);
    const path = '/projects/shop/credentials/theirs';
    await other.ok('PUT', path, { kind: 'sshPassword', secret: 'not-mine' });
    await sees('theirs');
    await link('Launch').click();
    await page.getByLabel('Limit', { exact: true }).fill('half-typ');

    await page.route('**/launches', (route) => route.fulfill({ status: 502, body: 'Bad gateway' }));
    await other.ok('DELETE', path);
    await button('theirs').waitFor({ state: 'detached' });
    await sees('This may be out of date. The server answered with status 502.');
    await inspect(page, 'out-of-date');
    await page.unroute('**/launches');
    await server.restart();
    await page.getByText('This may be out of date').waitFor({ state: 'detached' });
    expect(await page.getByLabel('Limit', { exact: true }).inputValue()).toBe('half-typ');
    await link('Runs').click();
  });

  it('saves a launch, schedules it and starts it, and may not approve it', async () => {
    await link('Launch').click();
    await sees(`at commit ${commit.slice(0, 8)}`);
    await button('sudo').click();
    await page.getByLabel('Someone else must approve').check();
    await sees('3 hosts');
    await inspect(page, 'launch');
    await button('Save for later').click();
    await fill({ Name: 'Release' });
    await confirm();
    await button('Schedule Release').click();
    await fill({ 'Cron expression': '61 2 1 1 *' });
    await confirm();
    await sees('minute: 61');
    await inspect(page, 'schedule-form');
    await fill({ 'Cron expression': '30 2 1 1 *' });
    await confirm();
    await sees('· next');
    await sees('site.yml · hosts · with sudo');
    await inspect(page, 'saved');

    await button('Launch Release').click();
    await confirm('Launch');
    await sees('cannot approve it');
    await sees(commit.slice(0, 8));
    expect(await button('Approve').count()).toBe(0);
    await inspect(page, 'run');
    runPath = new URL(page.url()).pathname;
  });

  it('lets an approver answer and make a token, offers nothing else, and follows a change of role', async () => {
    await fromAccountMenu('Sign out');
    await page.visit(runPath);
    await fill({ Name: 'reviewer', Password: 'wrong' }, page);
    await button('Sign in').click();
    await sees('The name or the password is wrong');
    await inspect(page, 'sign-in');
    await fill({ Password: PASSWORD }, page);
    await button('Sign in').click();
    await sees('Waiting for you');
    expect([await link('Launch').count(), await button('Cancel').count()]).toEqual([0, 0]);
    await button('Approve').click();
    await page
      .getByRole('button', { name: /^Continue/ })
      .first()
      .click();
    await page.locator('.run-header [data-status=succeeded]').waitFor();
    await link('Saved').click();
    await sees('Release');
    expect(await button('Launch Release').count()).toBe(0);

    await fromAccountMenu('Settings');
    await button('New token').click();
    await fill({ 'What it is for': 'Chat bot' });
    await confirm('Make the token');
    const token = await dialog().getByLabel('Token', { exact: true }).inputValue();
    expect((await caller(server, { authorization: `Bearer ${token}` }).ok('GET', '/session')).name).toBe('reviewer');
    await button('Close').click();
    await inspect(page, 'account');

    expect(await link('Audit').count()).toBe(0);
    await caller(server).ok('PUT', '/projects/shop/members/reviewer', { role: 'admin' });
    await link('Audit').click();
    await sees(/reviewer answered gate/);
    await inspect(page, 'audit');
  });
});
