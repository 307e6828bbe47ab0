// Large payloads on each protocol, stored in JSONL. The turn count is fixed, since every call sends the whole history.
import { randomBytes } from 'node:crypto';
import { createToolOutput } from '../measured/shared/fixture.js';
import { createProviderConfig } from '../measured/shared/longhaul-provider.js';
import { type AgentOptions, assertToolCalls, createInstantAgent, createLookupTool } from '../instant-agent.ts';
import { PROTOCOLS } from '../protocols.ts';
import type { Feature } from './feature.ts';

interface Payload {
  turns: number;
  tools?: AgentOptions['tools'];
  padding?: number;
  images?: number;
}

const createTools = (count: number, output?: (step: number) => unknown): AgentOptions['tools'] =>
  Array.from({ length: Math.max(10, count) }, (_, index) => createLookupTool(`tool_${index}`, output));

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const createImage = () =>
  ({
    type: 'image',
    mediaType: 'image/png',
    data: Buffer.concat([PNG_SIGNATURE, randomBytes(100_000)]).toString('base64'),
  }) as const;

function createProtocolFeatures(
  name: string,
  baseSize: number,
  unit: string,
  createPayload: (size: number) => Payload,
): Feature[] {
  return PROTOCOLS.map((protocol) => ({
    name: `${name}, ${protocol}`,
    baseSize,
    unit,
    async prepareRun({ size, directory, origin }) {
      const { turns, padding = 0, images = 0, ...payload } = createPayload(size);
      const script = { type: 'text', text: `script:tools=${turns},text=5,padding=${padding};` } as const;
      const input = [script, ...Array.from({ length: images }, createImage)];
      const options = {
        provider: createProviderConfig(protocol, origin),
        storagePath: directory,
        tools: payload.tools ?? createTools(10),
      };
      return async () => assertToolCalls(await createInstantAgent(options).run(input), turns);
    },
  }));
}

export const PAYLOAD_FEATURES: Feature[] = [
  ...createProtocolFeatures('many tools', 50, 'tools', (count) => ({ turns: 20, tools: createTools(count) })),
  ...createProtocolFeatures('large tool results', 100, 'KB', (kilobytes) => ({
    turns: 5,
    tools: createTools(10, (step) => createToolOutput(step).repeat(kilobytes)),
  })),
  ...createProtocolFeatures('streamed arguments', 100, 'KB', (kilobytes) => ({ turns: 3, padding: kilobytes * 50 })),
  ...createProtocolFeatures('images in a history of 50 turns', 5, 'images', (images) => ({ turns: 50, images })),
];
