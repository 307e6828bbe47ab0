// The time to reopen a long JSONL session, compared with reading its file and parsing each line.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertCount, createInstantAgent, runTurns } from '../instant-agent.ts';
import { scaleSize } from '../scale.ts';
import { measureTime, sampleMedians } from '../statistics.ts';
import { listFiles } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

export default async function* measureReopen({ directory }: SuiteContext): AsyncGenerator<Measurement> {
  const turnCount = scaleSize(10_000);
  // The long session is measured first, so that JIT warm-up favors the short one and growth is not understated.
  const { reopenMs, parseMs } = await measureSession(join(directory, 'long'), turnCount);
  const short = await measureSession(join(directory, 'short'), Math.ceil(turnCount / 10));
  yield {
    name: `${turnCount} turns`,
    figures: {
      'ms to reopen': reopenMs,
      'ms to read and parse': parseMs,
      'ratio to parsing': reopenMs / parseMs,
      'growth of cost a turn at 10×': reopenMs / short.reopenMs / 10,
    },
    limits: { 'ratio to parsing': 3, 'growth of cost a turn at 10×': 1.5 },
  };
}

async function measureSession(storagePath: string, turnCount: number): Promise<{ reopenMs: number; parseMs: number }> {
  await runTurns(createInstantAgent({ storagePath }), turnCount, 'long');
  const logPaths = listFiles(storagePath).filter((file) => file.endsWith('.jsonl'));
  const parseLogs = (): unknown =>
    logPaths.map((path) =>
      readFileSync(path, 'utf8')
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    );
  const reopenSession = async (): Promise<void> => {
    const session = await createInstantAgent({ storagePath }).resumeSession('long');
    assertCount('messages', session.messages.length, 2 * turnCount + 2);
    await session.close();
  };
  return sampleMedians(5, async () => ({
    reopenMs: await measureAfterGc(reopenSession),
    parseMs: await measureAfterGc(parseLogs),
  }));
}

async function measureAfterGc(operation: () => unknown): Promise<number> {
  globalThis.gc?.();
  return (await measureTime(operation)).wallMs;
}
