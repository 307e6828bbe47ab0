// Rules of Anthropic's Messages API that span several blocks of a request.
import { getProperty } from '@longhaul/core/adapter';
import { detectMediaType } from '@longhaul/core/internal';
import { assertRequest, InvalidRequestError } from './dialect.ts';

type Messages = readonly { role: string; content: readonly object[] }[];

const MAX_IMAGE_SIDE_PIXELS = 8_000;
/** A PNG's width and height are the two 32-bit integers that end at this offset. */
const PNG_SIZE_END = 24;

/** A server tool result needs an earlier call, and only tool results may come between the two. */
export function assertServerToolsPaired(messages: Messages): void {
  const pendingIds = new Set<unknown>();
  for (const { role, content } of messages) {
    for (const block of content) {
      const [type, id, callId] = ['type', 'id', 'tool_use_id'].map((key) => getProperty(block, key));
      if (role === 'user') {
        assertRequest(
          type === 'tool_result' || pendingIds.size === 0,
          'a server tool call has no result before user content',
        );
      } else if (type === 'server_tool_use' || type === 'mcp_tool_use') pendingIds.add(id);
      else if (callId) assertRequest(pendingIds.delete(callId), 'a server tool result has no earlier call');
    }
  }
}

/** Rejects an image whose declared type differs from its bytes, and names each PNG that is too large. */
export function assertImagesValid(messages: Messages): void {
  const paths: string[] = [];
  const visitContent = (parent: unknown, parentPath: string): void => {
    const content = getProperty(parent, 'content');
    if (!Array.isArray(content)) return;
    for (const [index, block] of content.entries()) {
      const path = `${parentPath}.content.${index}`;
      visitContent(block, path);
      const [data, declaredType] = ['data', 'media_type'].map((key) => getProperty(getProperty(block, 'source'), key));
      if (getProperty(block, 'type') !== 'image' || typeof data !== 'string') continue;
      const header = Buffer.from(data.slice(0, 32), 'base64');
      const actualType = detectMediaType(header);
      assertRequest(!actualType || actualType === declaredType, `${path}.image.source: the image is ${actualType}`);
      if (header.length < PNG_SIZE_END || header.toString('latin1', 12, 16) !== 'IHDR') continue;
      if (Math.max(header.readUInt32BE(16), header.readUInt32BE(20)) > MAX_IMAGE_SIDE_PIXELS) paths.push(path);
    }
  };
  for (const [index, message] of messages.entries()) visitContent(message, `messages.${index}`);
  if (paths.length === 0) return;
  const details = { error_code: 'image_dimensions_too_large', max_side_length_pixels: MAX_IMAGE_SIDE_PIXELS, paths };
  throw new InvalidRequestError('An image exceeds the maximum dimensions.', { fields: { details } });
}
