// A GGUF model with fixed answers. Its one transformer block is all zeros, so the next token depends only on the
// current one: the embedding is one-hot, and the output matrix maps that dimension to the token's successor.
import { encodeGguf } from './gguf.ts';

export const CALL_INPUT = { city: 'Zürich' };
export const ANSWER = 'It is sunny in Zürich.';

const WIDTH = 32;
const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, byte: 6 };
const END_TOKEN = '<|im_end|>';
/** The tokens that follow each trigger token. The chat template ends every prompt with a trigger. */
const CONTINUATIONS = {
  '<|use_tool|>': [
    '<tool_call>\n',
    '{"name": "weather", ',
    '"arguments": {"ci',
    'ty": "Zür',
    'ich"}}',
    '\n</tool_call>',
  ],
  '<|use_text|>': ['It is', ' sunny', ' in Zürich.'],
};

const CHAT_TEMPLATE = String.raw`
{%- if tools -%}
  {{- '<|im_start|>system\nFunctions: ' + (tools | tojson) + '<|im_end|>\n' -}}
{%- endif -%}
{%- for entry in messages -%}
  {{- '<|im_start|>' + entry.role + '\n' + (entry.content or '') -}}
  {%- for item in entry.tool_calls or [] -%}
    {{- '<tool_call>\n{"name": "' + item.function.name + '", "arguments": ' -}}
    {{- item.function.arguments | tojson -}}
    {{- '}\n</tool_call>' -}}
  {%- endfor -%}
  {{- '<|im_end|>\n' -}}
{%- endfor -%}
{%- if add_generation_prompt -%}
  {{- '<|im_start|>assistant\n' -}}
  {%- if tools and (messages | last).role == 'user' -%}<|use_tool|>{%- else -%}<|use_text|>{%- endif -%}
{%- endif -%}`;

export function createFixtureModel() {
  const vocabulary = new Map([['<unk>', TOKEN_TYPES.unknown]]);
  for (const token of ['<s>', END_TOKEN, '<|im_start|>', ...Object.keys(CONTINUATIONS)]) {
    vocabulary.set(token, TOKEN_TYPES.control);
  }
  for (let byte = 0; byte < 256; byte++) {
    vocabulary.set(`<0x${Buffer.of(byte).toString('hex').toUpperCase()}>`, TOKEN_TYPES.byte);
    if (byte >= 0x20 && byte < 0x7f) vocabulary.set(String.fromCharCode(byte), TOKEN_TYPES.normal);
  }
  for (const token of Object.values(CONTINUATIONS).flat()) vocabulary.set(token, TOKEN_TYPES.normal);
  const tokens = [...vocabulary.keys()];

  const embedding = createTensor('token_embd', [WIDTH, tokens.length]);
  const output = createTensor('output', [WIDTH, tokens.length]);
  let dimension = 0;
  for (const [trigger, continuation] of Object.entries(CONTINUATIONS)) {
    let current = trigger;
    for (const successor of [...continuation, END_TOKEN]) {
      embedding.values[tokens.indexOf(current) * WIDTH + dimension] = 1;
      output.values[tokens.indexOf(successor) * WIDTH + dimension++] = 20;
      current = successor;
    }
  }
  const norms = ['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => createTensor(name, [WIDTH], 1));
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name) =>
    createTensor(`blk.0.${name}`, [WIDTH, WIDTH]),
  );

  const metadata = {
    'general.architecture': ['string', 'llama'],
    'llama.block_count': ['uint32', 1],
    'llama.context_length': ['uint32', 16_384],
    'llama.embedding_length': ['uint32', WIDTH],
    'llama.feed_forward_length': ['uint32', WIDTH],
    'llama.attention.head_count': ['uint32', 1],
    'llama.attention.layer_norm_rms_epsilon': ['float32', 1e-6],
    'tokenizer.chat_template': ['string', CHAT_TEMPLATE.trim()],
    'tokenizer.ggml.model': ['string', 'llama'],
    // SentencePiece writes a space as U+2581.
    'tokenizer.ggml.tokens': ['string', tokens.map((token) => token.replaceAll(' ', '\u2581'))],
    'tokenizer.ggml.token_type': ['int32', [...vocabulary.values()]],
    'tokenizer.ggml.bos_token_id': ['uint32', tokens.indexOf('<s>')],
    'tokenizer.ggml.eos_token_id': ['uint32', tokens.indexOf(END_TOKEN)],
  };
  return encodeGguf(metadata, [embedding, output, ...norms, ...matrices]);
}

function createTensor(name, shape, initialValue = 0) {
  const length = shape.reduce((product, size) => product * size);
  return { name: `${name}.weight`, shape, values: new Float32Array(length).fill(initialValue) };
}
