// The bytes read for one more message, after 200 turns that each returned a different screenshot of 1 MB.
import { randomBytes } from 'node:crypto';
import type { ModelProvider } from 'longhaul';
import { createInstantAgent, createInstantModel, createLookupTool, runTurns } from '../instant-agent.ts';
import { STORE_LABELS } from '../long-session-trials.ts';
import { openStore } from '../measured/implementations/longhaul-long-session.js';
import { getBytesRead } from '../measured/shared/long-session-fixture.js';
import { scaleSize } from '../scale.ts';
import { type Store, withStore } from '../stores.ts';
import type { Measurement } from '../suite.ts';

const IMAGE_BASE64_CHARS = 1_000_000;
const OTHER_MB = 'MB read besides the images in the context';

async function measureStore(name: string, { location }: Store, turnCount: number): Promise<Measurement> {
  const store = openStore({ dir: location?.dir, url: location?.url });
  const model = createInstantModel();
  let imageCount = 0;
  const provider: ModelProvider = {
    ...model,
    generate(request, options) {
      const parts = request.messages.flatMap(({ content }): unknown[] => (Array.isArray(content) ? content : []));
      imageCount = parts.filter((part) => Object(part).type === 'image').length;
      return model.generate(request, options);
    },
  };
  const takeScreenshot = (): unknown => [
    { type: 'image', mediaType: 'image/png', data: randomBytes(IMAGE_BASE64_CHARS * 0.75).toString('base64') },
  ];
  const tools = [createLookupTool('look_up', takeScreenshot)];
  const agent = createInstantAgent({ provider, tools, compaction: undefined, durableEventStore: store });
  await runTurns(agent, turnCount, 'screenshots');
  const startBytes = getBytesRead();
  await runTurns(agent, 0, 'screenshots');
  const readBytes = getBytesRead() - startBytes;
  await store.close();
  const otherBytes = readBytes - imageCount * IMAGE_BASE64_CHARS;
  return {
    name: `${name}, ${turnCount} screenshots`,
    figures: { 'images in the context': imageCount, 'MB read': readBytes / 1e6, [OTHER_MB]: otherBytes / 1e6 },
    // The limit is less than the size of one screenshot.
    limits: { [OTHER_MB]: 0.99 },
  };
}

export default async function* measureScreenshots(): AsyncGenerator<Measurement> {
  for (const kind of ['dir', 'postgres'] as const)
    yield await withStore(kind, (store) => measureStore(STORE_LABELS[kind], store, scaleSize(200)));
}
