// Every fixture here is synthetic: written from the vendor's documented stream format, and not recorded from a model.
import type { JsonValue } from 'longhaul';
import type { ModelServerReply } from 'longhaul/testing';

export interface Call {
  name: string;
  input: JsonValue;
}

export interface Fixture {
  type: string;
  models: string[];
  /** How the stream departs from its API's own rules. */
  relaxations: string[];
  createReply(calls: Call[]): ModelServerReply;
}

/** The calls that a stream must deliver for each of the three behaviors that `toolCallStrictness` describes. */
export const BEHAVIOURS = {
  parallel: [
    { name: 'search', input: { query: 'first' } },
    { name: 'search', input: { query: 'second' } },
  ],
  shaped: [{ name: 'search', input: { query: 'Zürich', limit: 3, exact: true, filter: { tags: ['a', 'b'] } } }],
  empty: [{ name: 'search', input: {} }],
} satisfies Record<string, Call[]>;

/** Streams arguments in fragments, and no fragment for a call without arguments, as the vendors document. */
function createFragmentedReply(calls: Call[]): ModelServerReply {
  return {
    toolCalls: calls.map(({ name, input }) => ({ name, arguments: JSON.stringify(input).replace(/^{}$/, '') })),
  };
}

function createUnindexedReply(calls: Call[]): ModelServerReply {
  const tool_calls = calls.map(({ name, input }) => ({ id: '', function: { name, arguments: JSON.stringify(input) } }));
  return {
    raw: `data: ${JSON.stringify({ choices: [{ delta: { tool_calls }, finish_reason: 'stop' }] })}\n\ndata: [DONE]\n\n`,
  };
}

export const FIXTURES: Fixture[] = [
  {
    type: 'anthropic',
    models: ['claude-haiku-5-5', 'claude-sonnet-5-5'],
    relaxations: [],
    createReply: createFragmentedReply,
  },
  { type: 'openai', models: ['gpt-6-luna'], relaxations: [], createReply: createFragmentedReply },
  {
    type: 'gemini',
    models: ['gemini-3.5-flash'],
    relaxations: ['calls have no index or id', 'the finish reason is `stop`'],
    createReply: createUnindexedReply,
  },
  {
    type: 'deepseek',
    models: ['deepseek-flash'],
    relaxations: [],
    createReply: (calls) => ({ reasoning: 'The search tool has this.', ...createFragmentedReply(calls) }),
  },
];
