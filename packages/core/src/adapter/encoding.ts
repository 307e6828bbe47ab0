import { createHash } from 'node:crypto';
import type { JsonObject } from '../base/json.ts';
import type { ContentPart, DocumentPart, ImagePart, MessageContent } from '../contracts/messages.ts';
import { detectMediaType } from '../base/media-type.ts';

const ESCAPED_SURROGATE = /\\ud[89a-f]/;
const BACKSLASH_OR_SURROGATE = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;
const TOOL_NAME = /^[a-zA-Z_][\w-]{0,63}$/;
const ARGUMENT_NAME = /^[\w.-]{1,64}$/;

/** Serializes `value` with each unpaired surrogate, which `JSON.stringify` escapes, replaced by U+FFFD. */
export function toWellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!ESCAPED_SURROGATE.test(json)) return json;
  return json.replace(BACKSLASH_OR_SURROGATE, (match) => (match.length === 2 ? match : '\ufffd'));
}

/** Returns a deterministic alphanumeric hash of `text`. `length` is at most 32. */
export function createDigest(text: string, length: number): string {
  return createHash('sha512').update(text).digest('base64').replace(/[+/=]/g, '').slice(0, length);
}

/** Returns `name` if every vendor accepts it, and otherwise a sanitized form with a hash suffix. */
export function encodeToolName(name: string): string {
  if (TOOL_NAME.test(name)) return name;
  const sanitized = name.replace(/[^\w-]/g, '_').replace(/^(?![a-zA-Z_])/, '_');
  return `${sanitized.slice(0, 55)}_${createDigest(name, 8)}`;
}

/** Sanitizes an argument name that Anthropic would reject, such as `$filter` or `page[size]`. */
export function encodeArgumentName(name: string): string {
  return ARGUMENT_NAME.test(name) ? name : `${name.replace(/[^\w.-]/g, '_').slice(0, 55)}_${createDigest(name, 8)}`;
}

export function renameKeys(object: JsonObject, rename: (key: string) => string): JsonObject {
  if (Object.keys(object).every((key) => rename(key) === key)) return object;
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [rename(key), value]));
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

/** Returns the parts of `content` that are not blank, or one text part with `placeholder` if there are none. */
export function getNonBlankParts(
  content: MessageContent,
  placeholder: '(empty message)' | '(no output)',
): ContentPart[] {
  const parts: ContentPart[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  const nonBlankParts = parts.filter((part) => part.type !== 'text' || !isBlank(part.text));
  return nonBlankParts.length > 0 ? nonBlankParts : [{ type: 'text', text: placeholder }];
}

/** Joins the text of `parts`. Returns undefined if they include media. */
export function joinIfTextOnly(parts: readonly ContentPart[]): string | undefined {
  return parts.every((part) => part.type === 'text') ? parts.map(({ text }) => text).join('\n') : undefined;
}

export function toMediaUrl(part: ImagePart | DocumentPart): string {
  return 'url' in part ? part.url : `data:${getMediaType(part)};base64,${part.data}`;
}

/** Prefers the image type that the bytes show, because the APIs reject an image whose declared type differs. */
export function getMediaType({ type, mediaType, data }: Extract<ContentPart, { data: string }>): string {
  const detected = type === 'image' ? detectMediaType(Buffer.from(data.slice(0, 16), 'base64')) : undefined;
  return detected?.startsWith('image/') ? detected : mediaType;
}
