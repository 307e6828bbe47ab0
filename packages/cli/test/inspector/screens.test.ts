// With LONGHAUL_SCREENSHOT_DIRECTORY set, this also saves a picture of each screen.
import { join } from 'node:path';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import axe from 'axe-core';
import { expect, it } from 'vitest';
import { getButton } from './fixture.ts';
import { startSampleInspector } from './sample-data.ts';

const outputDirectory = process.env.LONGHAUL_SCREENSHOT_DIRECTORY;

/** By name, the address of a screen and a text that it displays once it has loaded. */
const SCREENS = {
  list: ['/sessions', 'Late exchange of boots'],
  crash: ['/sessions/ticket-4821', 'its process stopped'],
  approval: ['/sessions/ticket-4815', 'A colleague will review'],
  question: ['/sessions/ticket-4818', 'Tokens per turn'],
  wait: ['/sessions/ticket-4809', 'Tokens per turn'],
  failed: ['/sessions/ticket-4811', 'Tokens per turn'],
  inbox: ['/approvals', 'Delivered five days late'],
  schedules: ['/schedules', 'daily-digest'],
  overview: ['/overview', 'v42'],
  abort: ['/sessions/ticket-4821', 'its process stopped'],
};
const VIEWPORTS = { desktop: { width: 1440, height: 900 }, phone: { width: 375, height: 812 } };

it.skipIf(!hasPrerequisite('chromium'))(
  'meets WCAG AA on every screen, in both themes, and fits the width of a phone',
  { timeout: 230_000 },
  async () => {
    const { openPage } = await startSampleInspector(outputDirectory ? { delayMs: 150, dayCount: 14 } : {});
    const problems = [];
    for (const [device, viewport] of Object.entries(VIEWPORTS)) {
      const page = await openPage('', {
        viewport,
        deviceScaleFactor: outputDirectory ? 1.5 : 1,
        hasTouch: device === 'phone',
      });
      await page.evaluate(axe.source);
      for (const [name, [hash, text]] of Object.entries(SCREENS)) {
        await page.evaluate((hash) => (location.hash = hash), hash);
        await page.getByText(text).first().waitFor();
        if (name === 'abort') await getButton(page, 'Abort').click();
        await page.waitForFunction(() => !document.querySelector('[aria-disabled]'));
        for (const colorScheme of ['light', 'dark']) {
          await page.emulateMedia({ colorScheme });
          if (outputDirectory)
            await page.screenshot({ path: join(outputDirectory, `${name}-${device}-${colorScheme}.png`) });
          const { violations } = await page.evaluate(() =>
            globalThis.axe.run({
              runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
              resultTypes: ['violations'],
            }),
          );
          for (const { id, nodes } of violations)
            problems.push(`${name} ${device} ${colorScheme}: ${id} at ${nodes[0].html}`);
        }
        const overflowing = await page.evaluate(
          () =>
            [...document.querySelectorAll('html, main, .scroll, .top-bar')].filter(
              (each) => each.scrollWidth > each.clientWidth,
            ).length,
        );
        if (overflowing > 0) problems.push(`${name} ${device}: scrolls horizontally`);
      }
    }
    expect(problems).toEqual([]);
  },
);
