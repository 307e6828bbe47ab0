// A term is a 24-bit hash of a run of digits, of the first letters of a run of letters, or of one character of a script
// that is written without spaces. The hashes are stored, so a change here needs a migration.

/** A longer word has the term of its first letters, so "refund" also finds "refunded". */
const PREFIX_LETTERS = 5;
export const TERM_BYTES = 3;
const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

const [SEPARATOR, LETTER, DIGIT, SINGLE] = [1, 2, 3, 4];
/** The class of each UTF-16 code unit, filled on first use. A regular expression for each word is ten times slower. */
let characterClasses: Uint8Array | undefined;

function classifyCharacter(code: number): number {
  const character = String.fromCharCode(code);
  if (
    /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{Cs}]/u.test(character)
  )
    return SINGLE;
  if (/[\p{L}\p{M}]/u.test(character)) return LETTER;
  return /\p{N}/u.test(character) ? DIGIT : SEPARATOR;
}

/** Returns the distinct terms of `texts`, which must be in lower case. */
export function computeTerms(texts: readonly string[]): Set<number> {
  const classes = (characterClasses ??= new Uint8Array(0x10000));
  const terms = new Set<number>();
  for (const text of texts) {
    let runClass = SEPARATOR;
    let runLength = 0;
    let hash = 0;
    for (let index = 0; index <= text.length; index++) {
      const code = index < text.length ? text.charCodeAt(index) : 0;
      const characterClass = (classes[code] ||= classifyCharacter(code));
      if (characterClass !== runClass || characterClass === SINGLE) {
        if (runClass !== SEPARATOR) terms.add(((hash >>> 24) ^ hash) & 0xffffff);
        runClass = characterClass;
        runLength = 0;
        hash = FNV_OFFSET;
      }
      if (runClass !== LETTER || runLength++ < PREFIX_LETTERS) hash = Math.imul(hash ^ code, FNV_PRIME);
    }
  }
  return terms;
}

export function packTerms(terms: ReadonlySet<number>): Buffer {
  const bytes = Buffer.allocUnsafe(terms.size * TERM_BYTES);
  let offset = 0;
  for (const term of terms) offset = bytes.writeUIntBE(term, offset, TERM_BYTES);
  return bytes;
}
