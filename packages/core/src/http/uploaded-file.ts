import { findMediaProblem, IMAGE_TYPES } from '../contracts/media.ts';
import type { ContentPart } from '../contracts/messages.ts';

/** A file that a chat client attached to a message or returned from a tool. */
export interface UploadedFile {
  mediaType: string;
  name?: string;
  /** The content in base64. */
  data?: string;
  /** The location of a file that has no `data`. The server never fetches it. */
  url?: string;
}

export interface ConvertedFile {
  /** An image, a PDF, the text of a text file, or a notice that says why the file was skipped. */
  part: ContentPart;
  /** The file, if it was skipped. */
  skipped?: UploadedFile;
}

/** Converts `upload` to a content part. It never throws, because a client resends its files with every later message. */
export function convertUploadedFile(upload: UploadedFile): ConvertedFile {
  const file = expandDataUrl(upload);
  const { data, url = '', name } = file;
  const [mediaType = '', ...parameters] = file.mediaType.toLowerCase().split(/\s*;\s*/);
  const label = `${name === undefined ? '' : `${JSON.stringify(name.slice(0, 200))} `}(${mediaType.slice(0, 100) || 'unknown type'})`;
  const skipFile = (reason: string): ConvertedFile => ({
    part: { type: 'text', text: `[The file ${label} was skipped. ${reason}]` },
    skipped: file,
  });

  if (data === undefined) {
    const isImageUrl = mediaType.startsWith('image/') && /^https?:\/\//i.test(url) && URL.canParse(url);
    return isImageUrl
      ? { part: { type: 'image', url } }
      : skipFile('Only an image can be sent by URL, and it must be an http URL.');
  }
  if (IMAGE_TYPES.includes(mediaType) || mediaType === 'application/pdf') {
    const part: ContentPart =
      mediaType === 'application/pdf'
        ? { type: 'document', mediaType, data, ...(name && { name }) }
        : { type: 'image', mediaType, data };
    const problem = findMediaProblem(part);
    return problem ? skipFile(problem.message) : { part };
  }
  // Text is detected by content, because declared types vary: Windows sends a CSV as application/vnd.ms-excel.
  const charset = parameters.find((parameter) => parameter.startsWith('charset='))?.slice('charset='.length) ?? 'utf-8';
  const text = /^(audio|video)\//.test(mediaType) ? undefined : decodeText(data, charset);
  if (text === undefined)
    return skipFile(`It is not a PNG, JPEG, GIF or WebP image, a PDF, or text in ${charset.slice(0, 40)}.`);
  return { part: { type: 'text', text: `[File ${label}]\n${text}` } };
}

function expandDataUrl(file: UploadedFile): UploadedFile {
  const [prefix, mediaType] = /^data:([^,]{0,200});base64,/.exec(file.url ?? '') ?? [];
  if (prefix === undefined) return file;
  return { name: file.name, mediaType: mediaType || file.mediaType, data: file.url?.slice(prefix.length) };
}

/** Returns `undefined` for an unknown `charset`, and for bytes that are not text in it. */
function decodeText(base64: string, charset: string): string | undefined {
  try {
    const text = new TextDecoder(charset, { fatal: true }).decode(Buffer.from(base64, 'base64'));
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
