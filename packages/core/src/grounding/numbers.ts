import { type Decimal, type Figure, type Reading, type Role, shiftDecimal, type Unit } from './figure.ts';

/** A run of digits and separators. A space or apostrophe groups only before exactly three digits. */
const RUN =
  /(?:(?<![\d.,])\d{1,3}(?:[ '’_\u00a0\u202f\u2009]\d{3}(?!\d)){1,12}|(?<![\w.])\.\d+|\d+)(?:[.,]\d+){0,1000}/g;
const GROUP_SPACE = /[ '’_\u00a0\u202f\u2009]/g;
const POINT_STYLE = /^(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?$/;
const COMMA_STYLE = /^(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?$/;
/** Matches text that uses a dot as its thousands separator. */
const USES_DECIMAL_COMMA = /\d\.\d{3},\d|(?<![\d,.])\d+,\d\d?\s?[€%]|\d\.\d{3}\s€/;
/** Longer runs are hashes or keys, not quantities. */
const MAX_DIGITS = 40;
const CONTEXT_CHARS = 40;

const CURRENCIES: Record<string, Unit> = { USD: '$', EUR: '€', GBP: '£', JPY: '¥', CNY: '¥', INR: '₹' };
const CURRENCY = `[$€£¥₹]|${Object.keys(CURRENCIES).join('|')}`;
const SCALES = new Map(
  Object.entries({
    3: 'k thousand',
    5: 'lakh',
    6: 'm mn million',
    7: 'crore',
    9: 'b bn billion',
    12: 't tn trillion',
  }).flatMap(([places, words]) => words.split(' ').map((word) => [word, Number(places)] as const)),
);
// A dash that follows a digit, a word or another dash is a range or punctuation.
const SIGN = String.raw`(?<![\w%¦-])[-−–]|\b(?:minus|negative) `;
const PREFIX = new RegExp(`(?<sign>${SIGN})?(?:(?:US|[ACS])?(?<currency>${CURRENCY})\\s?(?<inner>[-−])?)?$`);
const SUFFIX = new RegExp(
  String.raw`^(?:[eE](?<power>[-+]?\d\d?)\b)?` +
    String.raw`(?:(?<scale>[kKmMbBT]\b|\s?(?:[mbt]n|[Tt]housand|[MmBb]illion|[Tt]rillion|lakh|crore)\b))?` +
    String.raw`(?:\s?(?:(?<percent>%|per ?cent(?:age)?\b|pp\b)|(?<currency>${CURRENCY})(?!\s?\d)))?`,
);
const RANGE_END = /^(?:[-–]| [-–] | to | and )[$€£¥₹]?\d[\d.,]*/;
const LABEL =
  /\b(?:order|ticket|invoice|issue|case|account|id|no\.|ref|pr|step|phase|option|section|chapter|page|line|figure|table|version|port|room|flight|http|iso|rfc|ending in) $/i;
const FALL_BEFORE =
  /\b(?:down|fell|fall(?:en|ing)?|drop(?:ped)?|declined?|decreased?|shrank|lost|loss|deficit|overdrawn)(?: (?:by|of|about|roughly|was))*[ *]+$/i;
const FALL_AFTER = /^\S{0,2} (?:lower|less|fewer|below|drop|decline|decrease|loss)\b/i;

/** Adds the numbers of `text`, from which dates and identifiers have been removed, to `figures`. */
export function extractNumbers(text: string, role: Role, figures: Figure[]): void {
  const styles = USES_DECIMAL_COMMA.test(text) ? [COMMA_STYLE, POINT_STYLE] : [POINT_STYLE, COMMA_STYLE];
  const addNumber = (printed: string, start: number): boolean => {
    const value = parseDecimal(printed.replace(GROUP_SPACE, ''), styles);
    const figure = value && readInContext(text, start, start + printed.length, value, role);
    if (figure) figures.push(figure);
    return value !== undefined;
  };
  const addEachPart = (run: string, start: number, parts: RegExp): void => {
    for (const part of run.matchAll(parts)) addNumber(part[0], start + part.index);
  };

  for (const { 0: run, index } of text.matchAll(RUN)) {
    const end = index + run.length;
    const inCsvRow = text[index - 1] === ',' || /^,[\w"]/.test(text.slice(end, end + 2));
    if (run.includes(',') && inCsvRow) addEachPart(run, index, /[^,]+/g);
    else if (!addNumber(run, index)) addEachPart(run, index, /[^,]+/g);
    // In a tool's output, "120 450" is as likely to be two columns.
    if (role === 'evidence' && run.includes(' ')) addEachPart(run, index, /[^ ]+/g);
  }
}

/** Returns undefined for text that is not one number, such as `1.2.3` or `1,2,3`. */
function parseDecimal(printed: string, styles: RegExp[]): Decimal | undefined {
  const style = printed.length <= MAX_DIGITS && styles.find((candidate) => candidate.test(printed));
  if (!style) return undefined;
  const [whole = '', fraction = ''] = printed.split(style === POINT_STYLE ? '.' : ',');
  // An IP address such as 192.168.100.200 fits the comma style by chance.
  if (whole.split('.').length > 3) return undefined;
  return { digits: BigInt(whole.replace(/[.,]/g, '') + fraction), exponent: -fraction.length };
}

function readInContext(text: string, start: number, end: number, printed: Decimal, role: Role): Figure | undefined {
  const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
  const after = text.slice(end, end + CONTEXT_CHARS);
  const { 0: prefix = '', groups: lead = {} } = PREFIX.exec(before.slice(-12)) ?? {};
  const { 0: suffix = '', groups: own = {} } = SUFFIX.exec(after) ?? {};
  // The first figure of "10–15%" or "$2 to 3 million" takes its unit from the second.
  const rangeEnd = suffix ? undefined : RANGE_END.exec(after)?.[0];
  const borrowed = (rangeEnd && SUFFIX.exec(after.slice(rangeEnd.length))?.groups) || {};

  const negative = lead.sign !== undefined || lead.inner !== undefined;
  const value = { digits: negative ? -printed.digits : printed.digits, exponent: printed.exponent };
  const readings = [readAmount(value, lead.currency, own)];
  if (borrowed.scale || borrowed.percent) readings.push(readAmount(value, lead.currency, borrowed));
  // Without a currency, 5m may be minutes or metres.
  if (own.scale === 'm' && readings[0]?.unit === 'plain') readings.push({ value, unit: 'plain' });

  const figure = { start: start - prefix.length, end: end + suffix.length };
  if (!prefix && !suffix && LABEL.test(before)) {
    return role === 'claim' ? undefined : { ...figure, readings: [{ value, unit: 'label' }] };
  }
  // "Fell by 5" is supported by evidence of either -5 or 5.
  const falls =
    FALL_BEFORE.test(before.slice(0, before.length - prefix.length)) || FALL_AFTER.test(after.slice(suffix.length));
  const opposites = falls ? readings.map(negateAmount) : [];
  return { ...figure, readings: [...readings, ...opposites] };
}

type Amount = Reading & { value: Decimal };

function readAmount(value: Decimal, leading: string | undefined, suffix: Partial<Record<string, string>>): Amount {
  const places = Number(suffix.power ?? 0) + (SCALES.get(suffix.scale?.trim().toLowerCase() ?? '') ?? 0);
  const currency = leading ?? suffix.currency;
  // The pattern matches only keys of `CURRENCIES` and symbols that are units.
  const unit = currency ? (CURRENCIES[currency] ?? (currency as Unit)) : 'plain';
  return { value: shiftDecimal(value, places), unit: suffix.percent ? '%' : unit };
}

function negateAmount({ value, unit }: Amount): Amount {
  return { value: { digits: -value.digits, exponent: value.exponent }, unit };
}
