// Control characters other than tab and newline, and bidirectional marks, which could disguise a command.
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const EMOJI_PRESENTATION = String.raw`(?<=\p{Extended_Pictographic})\uFE0F`;
const EMOJI_JOINER = String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D\p{Extended_Pictographic}`;
const INVISIBLE = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;

/** Captures a run of characters that have no glyph, such as zero-width and tag characters. Parts of an emoji are exempt. */
export const HIDDEN_CHARACTERS = new RegExp(
  String.raw`((?:(?![\t\n]|\r\n|${EMOJI_PRESENTATION}|${EMOJI_JOINER})${INVISIBLE}){1,256})`,
  'gu',
);

function escapeCodeUnits(text: string): string {
  return text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Replaces the control characters and bidirectional marks in `text` with `\uXXXX` escapes. */
export function escapeControls(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, escapeCodeUnits);
}

/** Replaces every character of `text` that has no glyph with a `\uXXXX` escape. */
export function escapeHiddenCharacters(text: string): string {
  return text.replace(HIDDEN_CHARACTERS, escapeCodeUnits);
}
