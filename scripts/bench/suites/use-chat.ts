// The CPU time per delta of the `useChat` handler, compared with the AI SDK's own `streamText` route.
import { join } from 'node:path';
import { startNode } from '../processes.ts';
import { scaleSize } from '../scale.ts';
import { sampleMedians } from '../statistics.ts';
import type { Measurement } from '../suite.ts';
import type { RouteName, ServerCommand } from './programs/use-chat-server.ts';

type Program = ReturnType<typeof startNode>;

const STREAM_COUNT = 50;
/** Models stream at about 20 ms a delta. At 5 ms the peer saturates a core, and so reads several deltas at once. */
const WORKLOADS = [
  { intervalMs: 0, deltaCount: scaleSize(400) },
  { intervalMs: 5, deltaCount: scaleSize(400) },
  { intervalMs: 20, deltaCount: scaleSize(200) },
];
const MAX_RATIO = 1 / 5;

function startProgram(name: string, ...args: (string | number)[]): Program {
  return startNode([join(import.meta.dirname, `programs/${name}.ts`), ...args.map(String)], { timeoutMs: 0 });
}

function sendCommand<Reply>(program: Program, command: ServerCommand | string): Promise<Reply> {
  program.process.send(command);
  return program.receiveMessage<Reply>();
}

async function measureWorkload(
  servers: Record<RouteName, Program>,
  { intervalMs, deltaCount }: (typeof WORKLOADS)[number],
  needsWarmUp: boolean,
): Promise<Measurement> {
  const load = startProgram('chat-load', 'use-chat', STREAM_COUNT, deltaCount);
  const baseUrl = `${await load.receiveMessage<string>()}/${intervalMs}`;
  const urls: Partial<Record<RouteName, string>> = {};

  async function measureRoute(routeName: RouteName): Promise<number> {
    const server = servers[routeName];
    const url = (urls[routeName] ??= await sendCommand<string>(server, { type: 'serve', routeName, baseUrl }));
    const startUs = await sendCommand<number>(server, { type: 'cpu' });
    await sendCommand(load, url);
    return ((await sendCommand<number>(server, { type: 'cpu' })) - startUs) / (STREAM_COUNT * deltaCount);
  }
  const takeSample = async (): Promise<Record<RouteName, number>> => ({
    peer: await measureRoute('peer'),
    builtIn: await measureRoute('builtIn'),
    adapted: await measureRoute('adapted'),
    modelOnly: await measureRoute('modelOnly'),
  });

  if (needsWarmUp) await sampleMedians(2, takeSample);
  const { peer, builtIn, adapted, modelOnly } = await sampleMedians(3, takeSample);
  load.process.disconnect();
  return {
    name: `deltas ${intervalMs} ms apart`,
    figures: {
      'streamText CPU µs a delta': peer,
      'built-in provider CPU µs a delta': builtIn,
      'AI SDK provider CPU µs a delta': adapted,
      '@ai-sdk/openai alone CPU µs a delta': modelOnly,
      'built-in provider ratio': builtIn / peer,
      'AI SDK provider ratio': adapted / peer,
      'ratio without @ai-sdk/openai': (adapted - modelOnly) / (peer - modelOnly),
    },
    limits: { 'built-in provider ratio': MAX_RATIO },
  };
}

export default async function* measureUseChat(): AsyncGenerator<Measurement> {
  const startServer = (): Program => startProgram('use-chat-server');
  const servers = { peer: startServer(), builtIn: startServer(), adapted: startServer(), modelOnly: startServer() };
  for (const [index, workload] of WORKLOADS.entries()) yield await measureWorkload(servers, workload, index === 0);
}
