// The minimal loop, reading the official SDK's stream iterator.
import { createMinimalLoop } from '../shared/minimal-loop.js';
import { loadOfficialSdk, createIteratorTransport } from '../shared/official-sdk.js';

export async function createRuntime({ protocol, origin, tools }) {
  return {
    run: createMinimalLoop({
      protocol,
      tools,
      connect: createIteratorTransport(await loadOfficialSdk(protocol, origin)),
    }),
  };
}
