import { join } from 'node:path';
import { expect } from 'vitest';
import { accessibilityFindings } from './browser.ts';

/**
 * Expects that a page from `openPage` fits a phone and a desktop, and has had no problems. With `PLAYHEAD_SCREENSHOTS`
 * set, it leaves pictures in that folder. `axe` takes seconds. `visited` is another site that the page may have asked.
 */
export async function inspect(page, name, { axe = true, visited = undefined } = {}) {
  if (axe) expect(await accessibilityFindings(page)).toEqual([]);
  const folder = process.env.PLAYHEAD_SCREENSHOTS;
  const before = page.viewportSize();
  for (const width of [390, 1440]) {
    await page.setViewportSize({ ...before, width });
    const overflow = await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth);
    expect([name, width, overflow]).toEqual([name, width, 0]);
    if (folder) await page.screenshot({ path: join(folder, `${name}-${width}.png`) });
  }
  await page.setViewportSize(before);
  expect(page.problems.filter((problem) => !(visited && problem.startsWith(`request to ${visited}/`)))).toEqual([]);
}
