import { PROTOCOLS, type Protocol } from './protocols.ts';

export type StoreKind = 'dir' | 'postgres';

export interface Implementation {
  name: string;
  protocol: Protocol;
  /** The name of its module in measured/implementations. */
  file: string;
  /** A baseline is a minimal loop with no agent runtime. It gives a lower bound, and is not ranked with the peers. */
  role: 'longhaul' | 'peer' | 'baseline';
  store?: StoreKind;
}

export const getLabel = ({ name, protocol }: Implementation): string => `${name}/${protocol}`;

const createPerProtocol = (
  protocols: readonly Protocol[],
  implementation: Omit<Implementation, 'protocol'>,
): Implementation[] => protocols.map((protocol) => ({ ...implementation, protocol }));

export const IMPLEMENTATIONS: Implementation[] = [
  ...createPerProtocol(PROTOCOLS, { name: 'longhaul', file: 'longhaul', role: 'longhaul' }),
  ...createPerProtocol(PROTOCOLS, { name: 'pi', file: 'pi', role: 'peer' }),
  ...createPerProtocol(PROTOCOLS, { name: 'ai-sdk', file: 'vercel-ai', role: 'peer' }),
  ...createPerProtocol(['chat', 'responses'], { name: 'openai-agents', file: 'openai-agents', role: 'peer' }),
  ...createPerProtocol(PROTOCOLS, { name: 'langgraph', file: 'langgraph', role: 'peer' }),
  ...createPerProtocol(PROTOCOLS, { name: 'mastra', file: 'mastra', role: 'peer' }),
  ...createPerProtocol(PROTOCOLS, { name: 'baseline-sdk', file: 'baseline-sdk', role: 'baseline' }),
  ...createPerProtocol(PROTOCOLS, { name: 'baseline-lean', file: 'baseline-sdk-lean', role: 'baseline' }),
  ...createPerProtocol(PROTOCOLS, { name: 'baseline-http', file: 'baseline-http', role: 'baseline' }),

  ...createPerProtocol(PROTOCOLS, { name: 'longhaul-jsonl', file: 'longhaul', role: 'longhaul', store: 'dir' }),
  ...createPerProtocol(PROTOCOLS, { name: 'longhaul-pg', file: 'longhaul', role: 'longhaul', store: 'postgres' }),
  ...createPerProtocol(PROTOCOLS, { name: 'dbos-pg', file: 'dbos', role: 'peer', store: 'postgres' }),
  ...createPerProtocol(['anthropic'], { name: 'pi-durable-sqlite', file: 'pi-durable', role: 'peer', store: 'dir' }),
  ...createPerProtocol(['anthropic'], { name: 'langgraph-sqlite', file: 'langgraph', role: 'peer', store: 'dir' }),
  ...createPerProtocol(['anthropic'], { name: 'langgraph-pg', file: 'langgraph', role: 'peer', store: 'postgres' }),
];
