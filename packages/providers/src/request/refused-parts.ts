import type { Message, ProviderErrorOptions } from '@longhaul/core';
import { getProperty } from '@longhaul/core/adapter';

/** For each type of media block in the three APIs, the paths at which it holds its data or URL. */
const MEDIA_SOURCE_PATHS = new Map<unknown, string[]>([
  ['image', ['source.data', 'source.url']],
  ['document', ['source.data']],
  ['image_url', ['image_url.url']],
  ['file', ['file.file_data']],
  ['input_image', ['image_url']],
  ['input_file', ['file_data']],
]);

/**
 * Returns the images and documents of `messages` that `paths` point to in `body`, or undefined if there are none.
 * Parts are matched by their data, so a successful call keeps no index of positions.
 */
export function findRefusedParts(
  paths: string[][],
  body: readonly Buffer[],
  messages: readonly Message[],
): ProviderErrorOptions['refusedParts'] {
  const root: unknown = JSON.parse(Buffer.concat(body).toString());
  const sources = new Set(paths.map((path) => findMediaSource(root, path)));
  const parts = messages.flatMap(({ id: messageId, role, content }) => {
    if (role === 'assistant' || typeof content === 'string') return [];
    return content.flatMap((part, partIndex) => {
      const source = 'url' in part ? part.url : 'data' in part && part.data;
      return source && sources.has(source) ? [{ messageId, partIndex }] : [];
    });
  });
  return parts.length > 0 ? parts : undefined;
}

/** Returns the base64 data or URL of the first media block on `path`. */
function findMediaSource(root: unknown, path: string[]): string | undefined {
  let node = root;
  for (const key of path) {
    // Anthropic's paths can include a block's type as a segment, as in `content.0.tool_result.content.1`.
    if (key === getProperty(node, 'type')) continue;
    node = getProperty(node, key);
    for (const sourcePath of MEDIA_SOURCE_PATHS.get(getProperty(node, 'type')) ?? []) {
      const source = sourcePath.split('.').reduce(getProperty, node);
      if (typeof source === 'string') return source.replace(/^data:[^,]*;base64,/, '');
    }
  }
  return undefined;
}
