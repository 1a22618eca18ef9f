import { cpSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { findProgram } from './programs.ts';

export const CHROMIUM = findProgram('chromium') ?? findProgram('chromium-browser') ?? findProgram('google-chrome');

export function launchBrowser() {
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  return chromium.launch({ executablePath: CHROMIUM, args });
}

/** A copy of `examples/` in a temporary folder, which the caller removes. */
export function copyExamples() {
  const folder = join(realpathSync(mkdtempSync(join(tmpdir(), 'playhead-'))), 'examples');
  const examples = fileURLToPath(new URL('../../examples', import.meta.url));
  cpSync(examples, folder, { recursive: true, filter: (path) => path !== join(examples, 'scratch') });
  return folder;
}

/**
 * A page in a context of its own, signed in unless `signedIn` is false. `page.problems` gathers uncaught errors,
 * breaches of the content security policy and requests to anywhere but the server. `page.visit` takes a path.
 */
export async function openPage(browser, server, { signedIn = true, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, locale: 'en-GB', ...options });
  if (signedIn) await context.request.get(server.link);
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()));
  page.on('request', (request) => request.url().startsWith(server.url) || problems.push(`request to ${request.url()}`));
  return Object.assign(page, { problems, visit: (path) => page.goto(server.url + path) });
}

/** The serious and critical findings of axe on the page as it stands. */
export async function accessibilityFindings(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
}
