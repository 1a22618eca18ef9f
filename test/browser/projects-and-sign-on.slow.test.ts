// With PLAYHEAD_SCREENSHOTS set to a folder, it photographs each page there, wide and narrow.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FILES, request } from '../server/playbooks.ts';
import { CHROMIUM, launchBrowser, openPage } from '../support/browser.ts';
import { inspect } from '../support/inspect.ts';
import { lacks } from '../support/programs.ts';
import { startProvider } from '../support/provider.ts';
import { startServer } from '../support/server.ts';
import { addAccount, PASSWORD } from '../support/team.ts';

describe.skipIf(lacks('chromium', CHROMIUM ?? false))('projects and single sign-on in the browser', () => {
  const people = {
    1: { preferred_username: 'ada', groups: ['staff'] },
    2: { preferred_username: 'guest', groups: ['visitors'] },
    3: { preferred_username: 'bob', groups: ['staff'] },
  };
  let provider, server, browser, page;

  beforeAll(async () => {
    provider = await startProvider(people);
    [server, browser] = await Promise.all([startServer({ files: FILES, env: provider.env }), launchBrowser()]);
    provider.register(server.url);
    for (const name of ['staging', 'production'])
      await server.post('/projects', { name, source: { folder: server.project } });
    page = await openPage(browser, server, { reducedMotion: 'reduce' });
  });
  afterAll(() => Promise.all([browser?.close(), server?.stop(), provider?.stop()]));

  const button = (name) => page.getByRole('button', { name, exact: true });
  const dialog = () => page.getByRole('dialog');
  const sees = (text) => page.getByText(text).first().waitFor();
  const isAt = (path) => page.waitForURL((url) => url.pathname === path);

  async function fill(fields) {
    for (const [label, text] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(text);
  }

  async function submit() {
    await dialog().locator('[type=submit]').click();
    await dialog().waitFor({ state: 'detached' });
  }

  async function enterAs(subject) {
    await fill({ Login: subject });
    await button('Enter').click();
  }

  async function signOut() {
    await page.getByRole('button', { name: /^Account/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await button('Sign in with Acme ID').waitFor();
  }

  /** Checking accessibility takes seconds, so it is for the pages that have controls of their own. */
  const look = (name, { controls = false } = {}) => inspect(page, name, { axe: controls, visited: provider.issuer });

  it("comes back from another project's run to the project that it left, and lists the runs that it counts", async () => {
    const launchIn = async (project) => {
      const id = await server.launch(request('gate.yml', { project, concurrent: true }));
      await server.waitFor(id, 'waiting');
      return id;
    };
    const [first, second] = [await launchIn('production'), await launchIn('default')];
    await page.visit('/p/staging/launch');
    await page.getByRole('link', { name: /^production: gate.yml/ }).click();
    await isAt(`/p/production/runs/${first}`);
    await button('Cancel').click();
    await dialog().getByText('Project production').waitFor();
    await look('confirmation');
    await button('Go back').click();
    await page.goBack();
    await isAt('/p/staging/launch');
    await button('Project: staging').waitFor();

    await button('1 more run').click();
    await page.getByRole('menuitem', { name: /^default: gate.yml/ }).waitFor();
    expect(await page.getByRole('menuitem').count()).toBe(1);
    await look('strip', { controls: true });
    await page.getByRole('menuitem').click();
    await isAt(`/p/default/runs/${second}`);

    await page.visit(`/runs/${first}?view=log`);
    await page.waitForURL(`${server.url}/p/production/runs/${first}?view=log`);
    await page.visit('/launch');
    await isAt('/p/default/launch');
    await page.visit('/p/prod/launch');
    await sees('There is no project “prod”');
    await look('no-project');
    for (const id of [first, second]) await server.post(`/runs/${id}/cancel`, { force: true });
  });

  it('stores variables as a credential, and says which name it refuses', async () => {
    await page.visit('/p/staging/settings/credentials');
    await button('Add a credential').click();
    await dialog().getByRole('combobox').selectOption('Environment variables');
    await button('Add a variable').click();
    await dialog().getByRole('checkbox').last().uncheck();
    await fill({ Name: 'aws', 'Name of variable 1': 'NODE_OPTIONS', 'Value of variable 1': 'wJalrXUtnFEMI' });
    await fill({ 'Name of variable 2': 'AWS_REGION', 'Value of variable 2': 'eu-north-1' });
    await button('Save').click();
    await sees('A credential cannot set NODE_OPTIONS');
    await look('variables-form', { controls: true });
    await fill({ 'Name of variable 1': 'AWS_SECRET_ACCESS_KEY' });
    await submit();
    await button('Add a credential').click();
    await dialog().getByRole('combobox').selectOption('File');
    await fill({ Name: 'cluster', Variable: 'KUBECONFIG', 'Text of the file': 'apiVersion: v1\n' });
    await submit();
    await sees('AWS_SECRET_ACCESS_KEY, AWS_REGION=eu-north-1');
    await sees('File · KUBECONFIG');
    await look('cloud-credentials');
  });

  it('signs in at the provider with the role of a group, and explains each way in which that fails', async () => {
    await page.visit('/p/staging/settings/roles');
    await button('Give a group a role').click();
    await fill({ Group: 'staff' });
    await submit();
    await button('Change the role of staff').waitFor();
    await signOut();

    await page.visit('/p/staging');
    await button('Sign in with Acme ID').waitFor();
    await look('provider');
    provider.down = true;
    await button('Sign in with Acme ID').click();
    await sees('Acme ID cannot be reached');
    await look('provider-down');
    provider.down = false;
    await button('Sign in with Acme ID').click();
    await enterAs('unknown');
    await sees('Acme ID did not sign you in');
    await button('Sign in with Acme ID').click();
    await enterAs('2');
    await sees('none of your groups has a role here: visitors');
    await look('no-role');
    await button('Sign in as someone else').click();
    await enterAs('1');
    await button('Account: ada').waitFor();
    await isAt('/p/staging');
    await sees('No runs yet');
    expect(await page.locator('main').innerText()).not.toMatch(/launch|new run/i);
    await signOut();
  });

  it('sends the owner of a local account to connect it', async () => {
    await addAccount(server, 'bob', { staging: 'operator' });
    await page.context().clearCookies();
    await page.visit('/p/staging/settings/account');
    await button('Sign in with Acme ID').click();
    await enterAs('3');
    await sees('The account bob signs in with a password');
    await button("Use a password or the server's token").click();
    await fill({ Name: 'bob', Password: PASSWORD });
    await look('name-taken', { controls: true });
    await button('Sign in').click();
    await button('Connect to Acme ID').click();
    await fill({ 'Current password': PASSWORD });
    await look('connect');
    await button('Go to Acme ID').click();
    await enterAs('3');
    await sees('for 14 days after each of your sign-ins');

    await page.context().request.get(server.link);
    await page.visit('/p/staging/settings/people');
    await button('Add a group').click();
    await fill({ Group: 'platform' });
    await submit();
    await button('Remove platform').waitFor();
    await look('people-of-provider');
    await page.getByRole('link', { name: 'Roles' }).click();
    await sees('by their groups');
    await look('group-roles');
  });
});
