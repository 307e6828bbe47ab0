import { createPadding, type Figure, type Reading, type Role } from './figure.ts';

type Fields = Partial<Record<string, string>>;

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
// A lower-case "may" is nearly always the verb.
const NAME =
  '(?<name>May|MAY|[Jj]an(?:uary)?|[Ff]eb(?:ruary)?|[Mm]ar(?:ch)?|[Aa]pr(?:il)?|[Jj]une?|[Jj]uly?|[Aa]ug(?:ust)?|' +
  '[Ss]ep(?:t|tember)?|[Oo]ct(?:ober)?|[Nn]ov(?:ember)?|[Dd]ec(?:ember)?|JAN|FEB|MAR|APR|JU[NL]|AUG|SEP|OCT|NOV|DEC)\\b';
const YEAR = String.raw`(?<year>(?:1[89]|2[01])\d\d)`;
const MONTH = '(?<month>1[0-2]|0?[1-9])';
const DAY_NUMBER = String.raw`3[01]|[12]\d|0?[1-9]`;
const DAY = `(?<day>${DAY_NUMBER})(?:st|nd|rd|th)?`;
const MERIDIEM = String.raw` ?(?<half>[AaPp])(?:[Mm]\b|\.[Mm]\.)`;
const START = String.raw`(?<![\w$€£]|\d[.,:/])`;
const END = String.raw`(?![\d%]|[.,]\d)`;

// The longest patterns come first, since each pass replaces its matches with padding.
const DATES = [
  `${YEAR}[-/.年]${MONTH}[-/.月]${DAY}[T日]?`,
  `(?<day>${DAY_NUMBER})(?<separator>[-/.])(?<month>${DAY_NUMBER})\\k<separator>${YEAR}`,
  `${DAY}\\.?(?: of |[ -])${NAME}(?:\\.?,?[ -]${YEAR})?`,
  `${NAME}\\.? (?:the )?${DAY}(?:,? ${YEAR})?`,
  `${NAME}\\.?,? (?:of )?${YEAR}`,
  `${YEAR}[-年](?<month>1[0-2]|0[1-9]|[1-9](?=月))`,
].map((form) => new RegExp(`${START}${form}(?:(?<=T)|${END})`, 'g'));

const TIMES = [
  String.raw`(?<hour>2[0-3]|[01]?\d):(?<minute>[0-5]\d)(?::(?<second>[0-5]\d)(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?)?(?:${MERIDIEM})?`,
  `(?<hour>1[0-2]|0?[1-9])${MERIDIEM}`,
].map((form) => new RegExp(`${START}${form}${END}`, 'g'));

/** Adds the dates and clock times of `text` to `figures`, and returns the text without them. */
export function extractDates(text: string, role: Role, figures: Figure[]): string {
  let rest = text;
  for (const form of [...DATES, ...TIMES]) {
    rest = rest.replace(form, (match: string, ...details: unknown[]) => {
      // With named groups, a replacer's last arguments are the offset, the text and the groups.
      const [start, , fields] = details.slice(-3) as [number, string, Fields];
      const readings = fields.hour ? readTime(fields, role) : readDate(fields, role);
      figures.push({ start, end: start + match.replace(/T$/, '').length, readings });
      return createPadding(match);
    });
  }
  return rest;
}

function readDate({ year, month, name, day, separator }: Fields, role: Role): Reading[] {
  const monthNumber = name ? MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1 : Number(month);
  const dayNumber = day === undefined ? undefined : Number(day);
  const orders: [month: number, day: number | undefined][] = [[monthNumber, dayNumber]];
  // 03/05/2024 is in March or in May, depending on the locale. With dots, the day is always first.
  if (dayNumber && (separator === '/' || separator === '-')) orders.push([dayNumber, monthNumber]);

  const keys = orders.flatMap(([m, d = '']) => {
    const whole = `${year ?? ''}-${m}-${d}`;
    return role === 'claim' ? [whole] : [whole, `-${m}-${d}`, `${year}-${m}-`];
  });
  const readings = keys.map((value): Reading => ({ value, unit: 'plain' }));
  if (role === 'evidence' && year) readings.push({ value: { digits: BigInt(year), exponent: 0 }, unit: 'label' });
  return readings;
}

function readTime({ hour, minute = '00', second, half }: Fields, role: Role): Reading[] {
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  const keys = [`${hours}:${minute}:${second ?? '00'}`];
  if (role === 'evidence' || second === undefined) keys.push(`${hours}:${minute}`);
  return keys.map((value) => ({ value, unit: 'plain' }));
}
