// With PLAYHEAD_SCREENSHOTS set to a folder, it photographs each page there, wide and narrow.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { HOSTS, playbook, request } from '../server/playbooks.ts';
import { CHROMIUM, launchBrowser, openPage } from '../support/browser.ts';
import { inspect } from '../support/inspect.ts';
import { lacks } from '../support/programs.ts';
import { startServer } from '../support/server.ts';
import { addAccount, caller, createRepository, messagesOf, PASSWORD, withStoreAt } from '../support/team.ts';

const LAUNCHES = '/projects/shop/launches';
const inline = encrypt('abcdefgh', { label: 'default', password: 'right' }).trim().replaceAll('\n', '\n  ');
const site = (edition) => playbook([`debug: {msg: "${edition} {{ inventory_hostname }} {{ version }}"}`]);

describe.skipIf(lacks('chromium', CHROMIUM ?? false) || lacks('git'))('forms in the browser', () => {
  let server, browser, page, owner, repository, first, stagingRun, lou;
  const refused = [];

  beforeAll(async () => {
    [server, browser] = await Promise.all([startServer(), launchBrowser()]);
    owner = caller(server);
    repository = createRepository(server.root, 'shop');
    first = repository.commit({
      hosts: HOSTS,
      'site.yml': site('one'),
      'group_vars/all.yml': `word: !vault |\n  ${inline}\n`,
      'vaulted.yml': playbook(['debug: {msg: "{{ word | length }} {{ list }}"}']),
    });
    await server.post('/projects', { name: 'shop', source: { repository: repository.address, branch: 'main' } });
    await addAccount(server, 'lou', { shop: 'launcher' });
    page = await openPage(browser, server, { reducedMotion: 'reduce', timezoneId: 'Europe/Berlin' });
  });
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));

  const button = (name, on = page) => on.getByRole('button', { name, exact: true });
  const field = (label, on = page) => on.getByLabel(label, { exact: true });
  const sees = (text, on = page) => on.getByText(text).first().waitFor();

  /** Gives the run that the page comes to, once it has succeeded. */
  async function ran(on, before) {
    await on.waitForURL(({ pathname }) => pathname.includes('/runs/') && !pathname.endsWith(`/${before}`));
    const run = await server.waitFor(new URL(on.url()).pathname.split('/').at(-1), 'succeeded');
    return { ...run, said: await messagesOf(server, run.id) };
  }

  it('saves a launch with inputs, and refuses a stale form', async () => {
    await page.visit('/p/shop/launch');
    const inputs = [
      ['version', 'choice'],
      ['where', 'hosts'],
      ['pin', 'secret'],
    ];
    for (const [place, [name, type]] of inputs.entries()) {
      await button('Add an input').click();
      const draft = page.getByRole('group', { name: `Input ${place + 1}` });
      await field('Variable', draft).fill(name);
      await draft.getByRole('combobox').selectOption(type);
      if (type === 'choice') await draft.getByRole('textbox', { name: 'Choices' }).fill('1.9\n1.10');
    }
    await inspect(page, 'editor');
    await button('Save for later').click();
    await field('Name').fill('Stage');
    await button('Save').click();
    await button('Change Stage').click();
    await button('Save the changes').click();
    await field('Name').fill('Staging');
    await inspect(page, 'rename');
    const [{ settings, inputs: saved }] = (await server.get(LAUNCHES)).launches;
    await owner.ok('PUT', `${LAUNCHES}/Stage`, { ...settings, inputs: saved, extraVars: { region: 'eu' } });
    await owner.ok('PUT', `${LAUNCHES}/Live`, { ...settings, inputs: saved, limit: 'db' });
    await button('Rename and save').click();
    await sees('since this form was opened');
    await page.reload();
    await button('Save the changes').click();
    await field('Name').fill('Staging');
    await button('Rename and save').click();
    await sees('region=eu');
    expect((await server.get(LAUNCHES)).launches.map(({ name }) => name)).toEqual(['Live', 'Staging']);
  });

  it('lets a launcher fill in the form, and starts one run through a lost reply', async () => {
    lou = await openPage(browser, server, { signedIn: false, reducedMotion: 'reduce' });
    await lou.context().request.post(`${server.url}/api/v1/session`, { data: { name: 'lou', password: PASSWORD } });
    lou.on('response', (response) => response.status() === 403 && refused.push(response.url()));
    await lou.visit('/');
    await lou.getByRole('link', { name: 'Start a saved launch' }).first().click();
    await button('Launch Staging', lou).click();
    const dialog = lou.getByRole('dialog');
    await dialog.getByRole('combobox').selectOption('1.10');
    await field('web2', dialog).check();
    await field('pin', dialog).fill('zqxv-pin');
    await field('Branch, tag or commit', dialog).fill('v9');
    await sees('has no branch, tag or commit v9', dialog);
    await field('Branch, tag or commit', dialog).fill('');
    await sees(`It runs commit ${first.slice(0, 8)}`, dialog);
    await inspect(lou, 'form');

    // The server starts the run, and its answer is held up and then lost.
    const [arrived, released] = [deferred(), deferred()];
    const lose = async (route) => {
      arrived.resolve(await route.fetch());
      await released.promise;
      await route.abort();
    };
    await lou.route('**/Staging/runs', lose, { times: 1 });
    await button('Launch', dialog).click();
    await arrived.promise;
    expect(await button('Go back', dialog).isDisabled()).toBe(true);
    for (const _ of [1, 2, 3]) await lou.keyboard.press('Escape');
    await dialog.waitFor();
    released.resolve();
    await sees('The server cannot be reached', dialog);
    await button('Launch', dialog).click();
    stagingRun = await ran(lou);
    expect([stagingRun.said, (await server.get('/runs')).runs.length]).toEqual([['one web2 1.10'], 1]);
  });

  it('lets them promote it, with its commit and inputs', async () => {
    const dialog = lou.getByRole('dialog');
    repository.commit({ 'site.yml': site('two') });
    await button('Promote', lou).click();
    await lou.getByRole('menuitem', { name: 'Live' }).click();
    await field('db1', dialog).check();
    await field('pin', dialog).fill('zqxv-pin');
    await inspect(lou, 'promote');
    await button('Launch', dialog).click();
    expect(await ran(lou, stagingRun.id)).toMatchObject({ commit: first, said: ['one db1 1.10'] });
    await button('Promote', lou).waitFor();
    await lou.getByRole('link', { name: 'Promotes an earlier run' }).waitFor();
  });

  it('shows them their runs, and offers nothing else', async () => {
    await lou.visit(`/p/shop/runs/${stagingRun.id}?task=1&host=web2`);
    await sees('one web2 1.10', lou);
    await inspect(lou, 'launcher-run');
    const links = () => lou.locator('a[href^="/p/"]').evaluateAll((all) => all.map(({ pathname }) => pathname));
    const elsewhere = async () => (await links()).filter((path) => !/^\/p\/shop\/?(saved|runs\/\w+)?$/.test(path));
    expect([await elsewhere(), await button('Run again', lou).count()]).toEqual([[], 0]);
    await lou.visit('/p/shop/');
    await sees('site.yml', lou);
    await inspect(lou, 'launcher-runs');
    expect([await elsewhere(), await lou.getByRole('checkbox').count(), refused]).toEqual([[], 0, []]);
    await lou.close();
  });

  it('names both commits before it runs again, and asks for the secret', async () => {
    await page.visit(`/p/shop/runs/${stagingRun.id}`);
    await button('Run again').click();
    await sees(`The same commit, ${first.slice(0, 8)}`);
    await page.getByLabel('The newest commit').check();
    await field('pin').fill('zqxv-pin');
    await field('Note').fill('Once more');
    await inspect(page, 'again');
    await button('Start the run').click();
    expect(await ran(page, stagingRun.id)).toMatchObject({ said: ['two web2 1.10'], launch: { note: 'Once more' } });
  });

  it('asks for the Vault password, keeps digits, and launches only the commit that it names', async () => {
    await page.visit('/p/shop/launch?playbook=vaulted.yml');
    await field('Limit').fill('web1');
    await sees('no vault password was given');
    await field('Vault password').fill('wrong');
    await sees('none of the vault passwords fits');
    for (const place of [1, 2]) {
      await button('Add a variable').click();
      await field(`Name of variable ${place}`).fill('list');
    }
    await field('Value of variable 1').fill('[1.10, 12345678901234567890]');
    await sees('list is set twice');
    await field('Only these tags: type one').fill('all');
    await field('Only these tags: type one').press('Enter');
    await inspect(page, 'launch');
    await button('Remove variable 2').click();
    await field('Vault password').fill('right');
    await sees('The checks found nothing wrong');
    const newest = repository.commit({});
    await button('Launch').click();
    await sees(`The branch has moved on to commit ${newest.slice(0, 8)}`);
    await sees(`at commit ${newest.slice(0, 8)}`);
    await button('Launch').click();
    expect(await ran(page)).toMatchObject({
      commit: newest,
      launch: { tags: ['all'] },
      said: ["8 ['1.10', '12345678901234567890']"],
    });
  });

  it('asks a saved launch for its Vault password, and follows a schedule that starts no run', async () => {
    await owner.ok('PUT', `${LAUNCHES}/Vaulted`, request('vaulted.yml', { limit: 'web1', extraVars: { list: 'x' } }));
    const cron = `0 3 1 ${((new Date().getMonth() + 6) % 12) + 1} *`;
    await owner.ok('PUT', `${LAUNCHES}/Vaulted/schedule`, { cron, timeZone: 'Asia/Tokyo' });
    await page.visit('/p/shop/saved');
    await sees(/03:00:00 in Asia\/Tokyo \(.* your time\)/);
    await withStoreAt(server.data, ({ db }) =>
      db.updateTable('saved_launches').set({ next_at: 1 }).where('name', '=', 'Vaulted').execute(),
    );
    await sees('No run was started');
    await inspect(page, 'saved');
    await button('Launch Vaulted').click();
    await sees('It reads what Vault protects');
    await inspect(page, 'vault-form');
    await field('Vault password').fill('right');
    await button('Launch', page.getByRole('dialog')).click();
    expect((await ran(page)).said).toEqual(['8 x']);
  });
});

function deferred() {
  let resolve;
  const promise = new Promise((given) => (resolve = given));
  return { promise, resolve };
}
