import type { ContentPart, MessageContent, ToolResult } from '@longhaul/core';
import { convertUploadedFile } from '@longhaul/core/http';
import type { FilePart, ImagePart, TextPart, ToolResultPart } from 'ai';

type ToolOutput = ToolResultPart['output'];
type OutputPart = Extract<ToolOutput, { type: 'content' }>['value'][number];

/** Converts a part of an AI SDK user message or tool result. A file that a model cannot read becomes a notice. */
export function convertContentPart(part: TextPart | ImagePart | FilePart | OutputPart): ContentPart {
  if (part.type === 'text') return { type: 'text', text: part.text };
  const name = 'filename' in part ? part.filename : undefined;
  const mediaType = ('mediaType' in part && part.mediaType) || (part.type.startsWith('image') ? 'image/*' : '');
  const source = 'image' in part ? part.image : 'data' in part ? part.data : 'url' in part ? part.url : undefined;
  const location = getFileLocation(source);
  if (location) return convertUploadedFile({ mediaType, name, ...location }).part;
  return { type: 'text', text: `[A part of type "${part.type}" is omitted: only its provider can read it.]` };
}

function getFileLocation(source: unknown): { data: string } | { url: string } | undefined {
  if (source instanceof URL) return { url: source.href };
  // Base64 has no colon.
  if (typeof source === 'string') return /^[a-z][\w+.-]{0,30}:/i.test(source) ? { url: source } : { data: source };
  if (source instanceof ArrayBuffer) return getFileLocation(new Uint8Array(source));
  if (source instanceof Uint8Array) return { data: Buffer.from(source).toString('base64') };
  const { type, data, url, text } = Object(source);
  if (type === 'text') return getFileLocation(Buffer.from(text));
  // `JSON.stringify` stores a Buffer in this form.
  if (type === 'Buffer') return getFileLocation(Buffer.from(data));
  return type === 'data' || type === 'url' ? getFileLocation(data ?? url) : undefined;
}

/** Converts the form of a tool's output that the AI SDK sends to a model. */
export function convertToolOutput(output: ToolOutput): ToolResult {
  switch (output.type) {
    case 'text':
    case 'json':
      return { content: toText(output.value) };
    case 'error-text':
    case 'error-json':
      return { content: toText(output.value), isError: true };
    case 'execution-denied':
      return { content: `The user rejected the call, so it did not run. ${output.reason ?? ''}`.trim(), isError: true };
    case 'content':
      return { content: simplifyContent(output.value.map(convertContentPart)) };
    default:
      throw new TypeError(`A tool output has the unknown "type" ${JSON.stringify(Object(output).type)}.`);
  }
}

/** Returns a string for content that is empty or one text part. */
export function simplifyContent(parts: ContentPart[]): MessageContent {
  const [first = { type: 'text', text: '' }] = parts;
  return parts.length <= 1 && first.type === 'text' ? first.text : parts;
}

function toText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? null);
}
