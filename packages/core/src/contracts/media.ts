import * as v from 'valibot';
import { SdkError } from '../base/errors.ts';
import type { ContentPart } from './messages.ts';
import { createOptionsSchema } from '../base/parse-options.ts';

// The lowest limits among the bundled providers, in base64 characters.
const MAX_MEDIA_CHARS = { image: 5 * 2 ** 20, document: 30 * 2 ** 20 };

/** The image formats that every bundled provider takes. */
export const IMAGE_TYPES: readonly string[] = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

const byUrl = createOptionsSchema({ type: v.literal('image'), url: v.pipe(v.string(), v.url('must be a URL.')) });
const inline = v.variant('type', [
  createOptionsSchema({ type: v.literal('text'), text: v.string() }),
  createOptionsSchema({ type: v.literal('image'), mediaType: v.string(), data: v.string() }),
  createOptionsSchema({
    type: v.literal('document'),
    mediaType: v.literal('application/pdf'),
    data: v.string(),
    name: v.optional(v.string()),
  }),
]);

export const contentParts: v.GenericSchema<ContentPart[]> = v.array(
  v.lazy((part) => (part instanceof Object && 'url' in part ? byUrl : inline)),
);

/** Returns an error if a provider would reject `part`, which would also fail every later request of the session. */
export function findMediaProblem(part: ContentPart): SdkError | undefined {
  if (!('data' in part)) return undefined;
  const limit = MAX_MEDIA_CHARS[part.type];
  if (part.data.length > limit) {
    return new SdkError(
      'INPUT_TOO_LARGE',
      `The ${part.type} is over the limit of ${limit / 2 ** 20} MiB of base64; its "data" has ${part.data.length} characters.`,
    );
  }
  if (part.type === 'image' && !IMAGE_TYPES.includes(part.mediaType)) {
    return new SdkError(
      'INPUT_INVALID',
      `An image's "mediaType" must be one of ${IMAGE_TYPES.join(', ')}; received ${JSON.stringify(part.mediaType.slice(0, 100))}.`,
    );
  }
  if (part.data === '' || /[^A-Za-z0-9+/=]/.test(part.data)) {
    return new SdkError(
      'INPUT_INVALID',
      `The ${part.type}'s "data" must be base64, with no "data:" prefix; received text that starts with ${JSON.stringify(part.data.slice(0, 12))}.`,
    );
  }
  return undefined;
}
