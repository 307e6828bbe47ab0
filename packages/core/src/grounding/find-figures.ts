import { extractDates } from './dates.ts';
import { createPadding, type Figure, type Role } from './figure.ts';
import { extractNumbers } from './numbers.ts';

/** The zeros of Arabic-Indic, Persian, Devanagari, Bengali, Thai and full-width digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];
const OTHER_DIGIT = /[٠-٩۰-۹०-९০-৯๐-๙０-９]/g;
const OTHER_MARKS: Record<string, string> = { '٫': '.', '٬': ',', '٪': '%', '％': '%', '．': '.', '￥': '¥' };

const ADDRESSES = /\bhttps?:\/\/[^\s"<>)]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.-]+/g;
const LIST_NUMBER = /^[ \t>#*]{0,12}\(?\d{1,3}(?:\.\d{1,2}){0,3}[.)]\*{0,2}(?=[ \t])/gm;
/** In an answer only: program code, footnote marks, and numbering inside a sentence or a heading. */
const NOT_CLAIMS = [
  /^```(?:[jt]sx?|javascript|typescript|py|python|sh|bash|shell|sql|go|rust|java|c|cpp|ruby|css|html|diff)\r?\n[^]*?(?:^```|(?![^]))/gm,
  /(?<![":] ?)\[\^?\d{1,2}\]|(?<=[:;,] |\band )\(\d\)(?= [a-z])|^#{1,6} \d+(?:\.\d+)+/gm,
];

/** A word that holds a digit, with the dashes, slashes and dots inside it. Bounded, since each repetition uses regex stack. */
const WORD = /(?<![\w#])#?\w+(?:[-/.:]\w+){0,64}/g;
const QUANTITY = String.raw`(?:USD|EUR|GBP|JPY|CNY|INR)?\d+(?:[._]\d+){0,12}(?:[eE]-?\d\d?|[a-zA-Z]{1,7})?`;
/** 250ms, 5-10, 30-day, 4.5/5 and count:7 are quantities. Every other word with a digit is an identifier. */
const QUANTITIES = new RegExp(`^(?:[a-zA-Z_]+:)?${QUANTITY}(?:[-/:]${QUANTITY})?(?:[-/][a-zA-Z]+)*$`);
const NAMES = /^(?:\d+(?:st|nd|rd|th)|[23]D|[345]G|2FA|24\/7)$/;
const PHONE = /\+\d{1,3}(?:[ -]\(?\d{2,4}\)?){3,5}|\(\d{3}\) \d{3}-\d{4}/g;

/** The numbers, dates and times of `text`, in time linear in its length. */
export function findFigures(text: string, role: Role): Figure[] {
  let rest = toAsciiDigits(flattenJson(text));
  if (!/\d/.test(rest)) return [];
  for (const pattern of role === 'claim' ? NOT_CLAIMS : []) rest = rest.replace(pattern, createPadding);
  rest = rest.replace(ADDRESSES, createPadding).replace(LIST_NUMBER, createPadding).replace(PHONE, createPadding);

  const figures: Figure[] = [];
  rest = extractDates(rest, role, figures).replace(WORD, (word) => (isIdentifier(word) ? createPadding(word) : word));
  extractNumbers(rest, role, figures);
  return figures;
}

function isIdentifier(word: string): boolean {
  return /\d/.test(word) && (!QUANTITIES.test(word) || NAMES.test(word));
}

function toAsciiDigits(text: string): string {
  return text
    .replace(OTHER_DIGIT, (digit) => {
      const code = digit.charCodeAt(0);
      return String(code - (ZEROS.findLast((zero) => zero <= code) ?? 0));
    })
    .replace(/[٫٬٪％．￥]/g, (mark) => OTHER_MARKS[mark] ?? mark);
}

/** Replaces JSON punctuation and escapes with spaces, so that `[100,200]` is two numbers and `\n5` is not the name `n5`. */
function flattenJson(text: string): string {
  if (!/^\s*(?:\{\s*"|\[\s*[[{"\d-])/.test(text)) return text;
  let inString = false;
  return text.replace(/\\u[\da-fA-F]{4}|\\.|[",[\]]/g, (token) => {
    if (token === '"') inString = !inString;
    if (token.length === 1) return inString || token === '"' ? token : ';';
    return token.length === 2 ? ' \n' : String.fromCharCode(Number.parseInt(token.slice(2), 16)).padStart(6);
  });
}
