const SIGNATURES: [mediaType: string, hexPrefix: RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
  ['application/pdf', /^255044462d/],
];

/** Returns the media type of a PNG, JPEG, GIF, WebP or PDF file from its first 12 bytes, or undefined for another format. */
export function detectMediaType(bytes: Buffer): string | undefined {
  const prefix = bytes.toString('hex', 0, 12);
  return SIGNATURES.find(([, signature]) => signature.test(prefix))?.[0];
}
