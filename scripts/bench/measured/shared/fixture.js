// The model, system prompt, tools and tool output that every implementation uses.
export const MODEL = 'mock-model';
// As long as a real key: Longhaul does not redact short keys, which would understate its cost.
export const API_KEY = 'not-a-key-'.repeat(10);
export const SYSTEM = 'You are a benchmark agent.';
export const MAX_TOKENS = 4096;
export const MAX_TURNS = 5000;
export const DELTA = 'word ';
export const TOOL_COUNT = 10;

export const jsonSchema = {
  type: 'object',
  properties: {
    query: { type: 'string', description: 'What to look up' },
    step: { type: 'number', description: 'Step number' },
  },
  required: ['query', 'step'],
  additionalProperties: false,
};
export const createZodSchema = (z) =>
  z.object({ query: z.string().describe('What to look up'), step: z.number().describe('Step number') });

/** 1,024 ASCII bytes, different for each step. */
export const createToolOutput = (step) =>
  `result ${step}\n`.padEnd(1024, 'The quick brown fox jumps over the "lazy" dog, again and again.\n');

export const createTools = (execute) =>
  Array.from({ length: TOOL_COUNT }, (_, i) => ({
    name: `tool_${i}`,
    description: `Looks things up in collection ${i}.`,
    execute,
  }));

export const createPrompt = ({ tools = 0, text = 1, pace = 0 }) => `script:tools=${tools},text=${text},pace=${pace};`;
