import { expect } from 'vitest';
import { Random } from '../../../packages/durable/test/simulator/random.ts';

export const silentLogger = { debug() {}, info() {}, warn() {}, error() {} };

/** Returns one seeded random generator for each case. LONGHAUL_FUZZ multiplies the number of cases. */
export const createFuzzCases = (count, label = '') =>
  Array.from({ length: count * Number(process.env.LONGHAUL_FUZZ ?? 1) }, (_, seed) => ({
    seed,
    random: new Random(seed, label),
  }));

const EDGE_VALUES = [
  null,
  true,
  0,
  -1,
  1.5,
  1e308,
  '',
  'x',
  '__proto__',
  'constructor',
  '\ud800',
  '\0',
  [],
  [null],
  {},
  [[]],
];

function listMembers(value) {
  if (!(value instanceof Object)) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...listMembers(value[key])]);
}

/** Returns a copy of `json` with one member removed, duplicated, or replaced by an edge value or another member. */
export function mutateJson(random, json) {
  const copy = structuredClone(json);
  const all = listMembers(copy);
  const [holder, key] = random.pickItem(all);
  const [other, otherKey] = random.pickItem(all);
  if (random.nextBoolean(0.7))
    holder[key] = structuredClone(random.nextBoolean(0.8) ? random.pickItem(EDGE_VALUES) : other[otherKey]);
  else if (Array.isArray(holder)) holder.splice(Number(key), 1, ...random.pickItem([[], [holder[key], holder[key]]]));
  else delete holder[key];
  return copy;
}

export const generateRandomText = (random, pieces, most) =>
  Array.from({ length: random.nextInteger(1, most) }, () => random.pickItem(pieces)).join('');

/** Returns the result of `work`, or undefined if it throws an error with one of `codes`. */
export async function catchExpectedError(codes, label, work) {
  try {
    return await work();
  } catch (error) {
    expect.soft(codes, `${label}: ${error.stack}`).toContain(error.code);
    return undefined;
  }
}
