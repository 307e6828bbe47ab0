import { isDeepStrictEqual } from 'node:util';
import { type ContentPart, type JsonValue, SdkError, type ToolResult, toolResult } from '@longhaul/core';
import { IMAGE_TYPES, isJsonObject } from '@longhaul/core/internal';
import * as v from 'valibot';

const TEXT_MEDIA_TYPE = /^text\/|[/+](json|xml|yaml)$/;

const mimeTypeSchema = v.nullish(v.string(), 'application/octet-stream');
const resourceSchema = v.union([
  v.object({ uri: v.string(), text: v.string() }),
  v.object({ uri: v.string(), blob: v.string(), mimeType: mimeTypeSchema }),
]);
const blockSchema = v.variant('type', [
  v.object({ type: v.literal('text'), text: v.string() }),
  v.object({ type: v.picklist(['image', 'audio']), data: v.string(), mimeType: mimeTypeSchema }),
  v.object({ type: v.literal('resource'), resource: resourceSchema }),
]);
const callResultSchema = v.object({
  content: v.nullish(v.array(v.unknown()), []),
  // The value was parsed from JSON.
  structuredContent: v.nullish(v.custom<JsonValue>(() => true)),
  isError: v.nullish(v.boolean()),
});
const readResultSchema = v.object({ contents: v.array(resourceSchema) });

/** Converts the result of `tools/call`. Structured content also becomes the `display`. */
export function convertCallResult(result: unknown): ToolResult {
  const { content, structuredContent, isError } = parseResult(callResultSchema, result);
  const parts = content.flatMap(convertBlock).filter((part) => part.type !== 'text' || part.text !== '');
  const isStructured = structuredContent !== undefined && structuredContent !== null;
  if (isStructured && !parts.some((part) => part.type === 'text' && isTextForm(part.text, structuredContent))) {
    parts.push(createTextPart(JSON.stringify(structuredContent)));
  }
  return toolResult({
    content: joinIfAllText(parts),
    ...(isStructured && { display: structuredContent }),
    ...(isError && { isError }),
  });
}

/** Converts the result of `resources/read`. */
export function convertReadResult(result: unknown): ToolResult {
  return toolResult({
    content: joinIfAllText(parseResult(readResultSchema, result).contents.flatMap(convertResource)),
  });
}

/** Whether `text` already holds all of `structured`, which servers often wrap as in `{ result: value }`. */
function isTextForm(text: string, structured: JsonValue): boolean {
  const values = isJsonObject(structured) ? Object.values(structured) : [];
  const candidates = values.length === 1 ? [structured, values[0]] : [structured];
  if (candidates.includes(text)) return true;
  try {
    const parsed: unknown = JSON.parse(text);
    return candidates.some((candidate) => isDeepStrictEqual(candidate, parsed));
  } catch {
    return false;
  }
}

function parseResult<Schema extends v.GenericSchema>(schema: Schema, result: unknown): v.InferOutput<Schema> {
  const parsed = v.safeParse(schema, result, { abortEarly: true });
  if (parsed.success) return parsed.output;
  const path = v.getDotPath(parsed.issues[0]);
  throw new SdkError('TOOL_OUTPUT_INVALID', `The call ran, but "${path}" in the MCP server's result is malformed.`);
}

function convertBlock(rawBlock: unknown): ContentPart[] {
  const parsed = v.safeParse(blockSchema, rawBlock);
  // A resource link, or a block type of a later revision, is passed on as JSON.
  if (!parsed.success) return [createTextPart(JSON.stringify(rawBlock))];
  const block = parsed.output;
  if (block.type === 'text') return [createTextPart(block.text)];
  return block.type === 'resource' ? convertResource(block.resource) : [convertBase64(block.data, block.mimeType)];
}

function convertResource(resource: v.InferOutput<typeof resourceSchema>): ContentPart[] {
  const body = 'text' in resource ? createTextPart(resource.text) : convertBase64(resource.blob, resource.mimeType);
  return [createTextPart(`[Resource ${resource.uri}]`), body];
}

function convertBase64(data: string, contentType: string): ContentPart {
  const mediaType = contentType.replace(/\s*;.*/s, '').toLowerCase();
  if (IMAGE_TYPES.includes(mediaType)) return { type: 'image', mediaType, data };
  if (mediaType === 'application/pdf') return { type: 'document', mediaType, data };
  if (TEXT_MEDIA_TYPE.test(mediaType)) return createTextPart(Buffer.from(data, 'base64').toString());
  return createTextPart(`[${Buffer.byteLength(data, 'base64')} bytes of ${mediaType}, which cannot be shown]`);
}

function createTextPart(text: string): ContentPart {
  return { type: 'text', text };
}

function joinIfAllText(parts: ContentPart[]): ToolResult['content'] {
  return parts.every((part) => part.type === 'text') ? parts.map((part) => part.text).join('\n') : parts;
}
