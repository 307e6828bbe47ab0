import * as v from 'valibot';
import { SdkError } from '../../base/errors.ts';
import { contentParts, findMediaProblem } from '../../contracts/media.ts';
import { type ContentPart, type MessageContent, getText } from '../../contracts/messages.ts';
import type { ToolResult } from '../../contracts/tool.ts';
import { toStorableCopy, toStorableCopyWithBigInts } from '../../base/json-serialization.ts';
import { isToolResult, toolResult } from '../../definition/tool-result.ts';

export const MAX_TEXT_BYTES = 8 * 2 ** 20;
const MAX_MEDIA_BYTES = 48 * 2 ** 20;

/** Converts a tool's return value to a result that can be stored and sent to a provider, or throws. */
export function toToolResult(returned: unknown): ToolResult {
  if (!isToolResult(returned)) return toolResult({ content: toContent(returned) });
  const { content, display, isError } = returned;
  const stored =
    display === undefined ? undefined : toStorableCopyWithBigInts(display, 'The result\'s "display"', MAX_TEXT_BYTES);
  return toolResult({ content: toContent(content), display: stored, isError });
}

function toContent(value: unknown): MessageContent {
  if (value === undefined) return '';
  const parts = typeof value === 'object' ? [value].flat() : [];
  let content: MessageContent;
  if (typeof value === 'string') content = value;
  else if (parts.length > 0 && v.is(contentParts, parts))
    content = toStorableCopy(parts.map(replaceInvalidMedia), 'The result', MAX_MEDIA_BYTES);
  else content = JSON.stringify(toStorableCopyWithBigInts(value, 'The result', MAX_TEXT_BYTES));
  const byteCount = Buffer.byteLength(getText(content));
  if (byteCount > MAX_TEXT_BYTES) {
    throw new SdkError(
      'INPUT_TOO_LARGE',
      `The result is over the limit of ${MAX_TEXT_BYTES / 2 ** 20} MiB; received ${byteCount} bytes.`,
    );
  }
  return content;
}

function replaceInvalidMedia(part: ContentPart): ContentPart {
  const problem = findMediaProblem(part);
  return problem ? { type: 'text', text: `[${part.type} left out. ${problem.message}]` } : part;
}
