// The time until Chromium has drawn the inspector's list, a session of 100,000 turns and search results, in a large store.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { getChromiumPath } from '@longhaul/test-support/prerequisites';
import { JsonlDurableEventStore, PostgresDurableEventStore } from 'longhaul';
import { type Browser, chromium } from 'playwright-core';
import { ROOT } from '../../packaging/workspace.ts';
import { appendHistory, runTrial, STORE_LABELS } from '../long-session-trials.ts';
import { SESSION_ID } from '../measured/shared/long-session-fixture.js';
import { scaleSize } from '../scale.ts';
import { type Figures, measureTime, sampleMedians } from '../statistics.ts';
import { type Store, withStore } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';
import { copySessions, writeSessions } from './search.ts';

const TEMPLATE_COUNT = 500;
const LIMITS = { 'list ms': 1_000, 'session ms': 1_000, 'common word ms': 2_000, 'oldest order ms': 2_000 };

export default async function* measureInspector(context: SuiteContext): AsyncGenerator<Measurement> {
  await using browser = await chromium.launch({ executablePath: getChromiumPath() });
  for (const kind of ['dir', 'postgres'] as const) {
    yield await withStore(kind, async (store) => {
      await populateStore(context, store);
      const address = store.location?.url ?? store.location?.dir ?? '';
      const figures = await sampleMedians(3, () => measureScreens(browser, address));
      return { name: `inspector, ${STORE_LABELS[kind]}`, figures, limits: LIMITS };
    });
  }
}

export async function populateStore(context: SuiteContext, store: Store): Promise<void> {
  const { url, dir = '' } = store.location ?? {};
  const eventStore = url ? new PostgresDurableEventStore({ connectionString: url }) : new JsonlDurableEventStore(dir);
  await writeSessions(eventStore, url ? TEMPLATE_COUNT : scaleSize(10_000));
  await eventStore.close();
  if (url) copySessions(url, Math.ceil(scaleSize(200_000) / TEMPLATE_COUNT) - 1);
  await appendHistory(store, scaleSize(100_000));
  // Bulk appends write no snapshot, so one message is sent through `agent.run` to write the snapshot.
  await runTrial(context, store, 'run', { warmUpCount: 0, messageCount: 1 });
}

/** Starts a new `longhaul inspect`, and times each screen from its navigation or its keystroke. */
export async function measureScreens(browser: Browser, address: string): Promise<Figures> {
  const child = spawn(process.execPath, [join(ROOT, 'dist/bin.js'), 'inspect', '--store', address, '--json']);
  try {
    const { url } = JSON.parse(String((await once(child.stdout, 'data'))[0]));
    const measureScreen = async (hash: string, selector: string, search?: string): Promise<number> => {
      // The Content Security Policy would block the polled expression below, which is checked more often than
      // `waitForSelector` polls.
      await using context = await browser.newContext({ bypassCSP: true });
      const page = await context.newPage();
      const openPage = (): Promise<unknown> => page.goto(`${url}#${hash}`, { waitUntil: 'commit' });
      if (search) await openPage().then(() => page.waitForSelector('.session-row'));
      const { wallMs } = await measureTime(async () => {
        await (search ? page.fill('#search', search) : openPage());
        await page.waitForFunction(`document.querySelector(${JSON.stringify(selector)})`);
      });
      return wallMs;
    };
    return {
      'list ms': await measureScreen('/sessions', '.session-row'),
      'session ms': await measureScreen(`/sessions/${SESSION_ID}`, '.timeline'),
      'common word ms': await measureScreen('/sessions', '.session-row q', 'parcel'),
      'oldest order ms': await measureScreen('/sessions', '.session-row q', 'ORD-990017'),
      'overview ms': await measureScreen('/overview', '.tiles'),
    };
  } finally {
    child.kill();
  }
}
