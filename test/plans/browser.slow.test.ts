import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { accessibilityFindings, CHROMIUM, launchBrowser, openPage } from '../support/browser.ts';
import { inspect } from '../support/inspect.ts';
import { lacks } from '../support/programs.ts';
import { startServer, writeFiles } from '../support/server.ts';
import { makeProject, play } from './rig.ts';

const FILES = {
  'hosts.ini': 'web1 ansible_connection=local\nweb2 ansible_connection=local\n',
  'app.conf.j2': 'listen = 80\nworkers = 4\n',
  'site.yml': `
- hosts: all
  gather_facts: false
  tasks:
    - {name: Configure, template: {src: app.conf.j2, dest: "{{ into }}/{{ inventory_hostname }}.conf", mode: "0644"}}
    - {name: Migrate, command: "true"}
`,
};

test.skipIf(lacks('Chromium', CHROMIUM))('a plan is read, checked again once stale, applied and watched', async () => {
  const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  onTestFinished(() => Promise.all([browser.close(), server.stop()]).then(() => {}));
  chmodSync(server.root, 0o755);
  const { project, folder, into, check } = await makeProject(server, FILES);
  const page = await openPage(browser, server);
  const button = (name) => page.getByRole('button', { name, exact: true });
  const dialog = page.getByRole('dialog');
  const stale = await check({ extraVars: { db_password: 'typed-twice' } });
  writeFiles(folder, { 'app.conf.j2': 'listen = 80\nworkers = 8\n' });

  await page.visit(`/p/${project}/runs/${stale}`);
  await button('Apply for real').click();
  await dialog.getByText('files have changed since: app.conf.j2').waitFor();
  await dialog.getByLabel('db_password').fill('typed-twice');
  await button('Check again').click();
  await page.getByText('Repeats an earlier run').waitFor();
  await button('Apply for real').click();
  await dialog.getByText('workers = 8').first().waitFor();
  await dialog.getByRole('region', { name: 'What the check cannot predict' }).getByText('Migrate').waitFor();
  expect(await accessibilityFindings(page)).toEqual([]);

  writeFileSync(join(into, 'web2.conf'), 'listen = 8080\n');
  await dialog.getByLabel('db_password').fill('typed-twice');
  await button('Apply').click();
  await page.getByRole('group', { name: 'Now' }).getByText('8080').waitFor();
  await page.getByRole('group', { name: 'Planned' }).getByText('created').waitFor();
  expect(await accessibilityFindings(page)).toEqual([]);
  await button('Make this change').click();
  await server.waitFor(new URL(page.url()).pathname.split('/').at(-1), 'succeeded');
  expect(readFileSync(join(into, 'web2.conf'), 'utf8')).toBe('listen = 80\nworkers = 8\n');
  await page.getByRole('link', { name: "Applies a check run's plan" }).click();
  await page.getByRole('link', { name: 'Applied in a later run' }).waitFor();
  expect(page.problems).toEqual([]);
});

test.skipIf(lacks('Chromium', CHROMIUM))('a plan whose hosts have changed is checked again', async () => {
  const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  onTestFinished(() => Promise.all([browser.close(), server.stop()]).then(() => {}));
  const { project, folder, into, check } = await makeProject(server, { 'site.yml': play(['ping:']) });
  writeFileSync(join(folder, 'cloud.sh'), `#!/bin/sh\n# --list gives _meta too\ncat ${into}/listing.json\n`, {
    mode: 0o755,
  });
  const list = (hosts) =>
    writeFiles(into, {
      'listing.json': JSON.stringify({
        all: { hosts, vars: { ansible_connection: 'local' } },
        _meta: { hostvars: {} },
      }),
    });
  const page = await openPage(browser, server, { reducedMotion: 'reduce' });
  const button = (name) => page.getByRole('button', { name, exact: true });
  list(['web1']);
  await page.visit(`/p/${project}/runs/${await check({ inventory: ['cloud.sh'] })}`);
  list(['web1', 'web2']);

  await button('Apply for real').click();
  await button('Apply').click();
  await button('Check again').click({ trial: true });
  expect(await page.getByRole('dialog').getByRole('alert').allTextContents()).toEqual([
    'This run cannot be applied: the hosts have changed since: web2 is new.',
  ]);
  await inspect(page, 'hosts-changed');
  await button('Check again').click();
  await page.getByText('Repeats an earlier run').waitFor();
  await button('Apply for real').click();
  await page.getByText('It runs on the same 2 hosts').waitFor();
  await button('Apply').click();
  await page.getByRole('link', { name: "Applies a check run's plan" }).waitFor();
  await server.waitFor(new URL(page.url()).pathname.split('/').at(-1), 'succeeded');
});
