/** `digits × 10^exponent`, as printed: `exponent` is the power of ten of the last digit, so 1.50 is 150 and -2. */
export interface Decimal {
  digits: bigint;
  exponent: number;
}

/** The unit of a number. A `label` is an identifier (order 7, a date's year), which is no evidence for an amount. */
export const UNITS = ['plain', 'label', '%', '$', '€', '£', '¥', '₹'] as const;
export type Unit = (typeof UNITS)[number];

/** One interpretation of a figure. A date or time is a key such as `2024-3-5`. */
export interface Reading {
  value: Decimal | string;
  unit: Unit;
}

/** A number, date or time in a text. */
export interface Figure {
  start: number;
  end: number;
  readings: Reading[];
}

/** An answer's figures are claims. Evidence gets more readings: a date also supports its month and year. */
export type Role = 'claim' | 'evidence';

/** Returns a key that is equal for equal values, however they were formatted. */
export function getValueKey(value: Decimal | string): string {
  if (typeof value === 'string') return value;
  let { digits, exponent } = value;
  if (digits === 0n) return '0';
  for (; digits % 10n === 0n; exponent++) digits /= 10n;
  return `${digits}e${exponent}`;
}

export function shiftDecimal({ digits, exponent }: Decimal, digitCount: number): Decimal {
  return { digits, exponent: exponent + digitCount };
}

/** Rounds `value` to the nearest multiple of `10^exponent`. At a tie, returns both multiples. */
export function getRoundings(value: Decimal, exponent: number): Decimal[] {
  if (exponent <= value.exponent) return [value];
  const unit = 10n ** BigInt(exponent - value.exponent);
  const sign = value.digits < 0n ? -1n : 1n;
  const towardZero = value.digits / unit;
  const twiceRest = (value.digits % unit) * sign * 2n;
  const near = twiceRest <= unit ? [towardZero] : [];
  if (twiceRest >= unit) near.push(towardZero + sign);
  return near.map((digits) => ({ digits, exponent }));
}

/** Returns padding of the same length as `text`, so that later passes skip it and offsets stay valid. */
export function createPadding(text: string): string {
  return '¦'.repeat(text.length);
}
