import {
  createPadding,
  type Figure,
  getValueKey,
  type Reading,
  getRoundings,
  shiftDecimal,
  UNITS,
  type Unit,
} from './figure.ts';
import { findFigures } from './find-figures.ts';

/** The figures of one piece of evidence, and the names that it may be cited by. */
export interface Evidence {
  refs: string[];
  figures: Figure[];
}

export interface Violation {
  kind: 'ungrounded' | 'wrong_source' | 'unknown_source';
  start: number;
  end: number;
}

interface Claim extends Figure {
  /** The claim is grounded if the evidence has any one of these keys. */
  keys: string[];
  refs?: string[];
}

export const USER_REF = 'user';
const CITATIONS = /(?:\[evidence:[^\][\n]{1,200}\][ ,]{0,2}){1,8}/g;
const CITED_REF = /\[evidence:([^\]]+)\]/g;
const SENTENCE_END = /[.!?。]\s|\n/g;

/** The figures of `answer` that the evidence does not hold, and its citations of sources that do not exist. */
export function findViolations(answer: string, getEvidence: () => Evidence[], rounded: boolean): Violation[] {
  const exponents = new Set<number>();
  const claims = findFigures(answer.replace(CITATIONS, createPadding), 'claim')
    .map(
      (figure): Claim => ({
        ...figure,
        keys: figure.readings.flatMap((reading) => getAcceptedKeys(reading, rounded && exponents)),
      }),
    )
    .sort((a, b) => a.start - b.start);
  const citations = bindCitations(answer, claims);
  if (claims.length === 0 && citations.length === 0) return [];

  const evidence = getEvidence();
  const holders = findSourcesByKey(new Set(claims.flatMap((claim) => claim.keys)), evidence, exponents);
  const known = new Set(evidence.flatMap((source) => source.refs));
  const violations = citations
    .filter(({ refs }) => !refs.every((ref) => known.has(ref)))
    .map(({ start, end }): Violation => ({ kind: 'unknown_source', start, end }));

  for (const { start, end, keys, refs } of claims) {
    const sources = keys.flatMap((key) => holders.get(key) ?? []);
    // A cited sentence may repeat what the user said: "Over your 30 days, it cost $5 [evidence:billing]".
    const cited = !refs || [...refs, USER_REF].some((ref) => sources.some((names) => names.has(ref)));
    if (sources.length === 0) violations.push({ kind: 'ungrounded', start, end });
    else if (!cited) violations.push({ kind: 'wrong_source', start, end });
  }
  return violations.sort((a, b) => a.start - b.start);
}

/** The keys of the evidence that a claim may come from. With `exponents`, each key includes the rounding exponent. */
function getAcceptedKeys({ value, unit }: Reading, exponents: Set<number> | false): string[] {
  if (typeof value === 'string') return [`${unit} ${value}`];
  const units: readonly Unit[] = unit === 'plain' ? UNITS : [unit, 'plain'];
  const forms = units.map((from) => ({ value, unit: from }));
  if (unit === '%') forms.push({ value: shiftDecimal(value, -2), unit: 'plain' });
  if (unit === 'plain') forms.push({ value: shiftDecimal(value, 2), unit: '%' });
  return forms.map((form) => {
    const key = `${form.unit} ${getValueKey(form.value)}`;
    if (!exponents) return key;
    exponents.add(form.value.exponent);
    return `${key} ${form.value.exponent}`;
  });
}

/** For each required key, the refs of the sources that hold it. One pass over the evidence serves every claim. */
function findSourcesByKey(
  requiredKeys: Set<string>,
  evidence: Evidence[],
  exponents: Set<number>,
): Map<string, Set<string>> {
  const holders = new Map<string, Set<string>>();
  for (const { refs, figures } of evidence) {
    for (const reading of figures.flatMap((figure) => figure.readings)) {
      for (const key of getEvidenceKeys(reading, exponents)) {
        if (!requiredKeys.has(key)) continue;
        const names = holders.get(key) ?? new Set();
        for (const ref of refs) names.add(ref);
        holders.set(key, names);
      }
    }
  }
  return holders;
}

function getEvidenceKeys({ value, unit }: Reading, exponents: Set<number>): string[] {
  if (typeof value === 'string' || exponents.size === 0) return [`${unit} ${getValueKey(value)}`];
  return [...exponents].flatMap((place) =>
    getRoundings(value, place).map((near) => `${unit} ${getValueKey(near)} ${place}`),
  );
}

/** Gives each claim the refs of the citation that follows it in its sentence, and returns the citations. */
function bindCitations(answer: string, claims: Claim[]): { refs: string[]; start: number; end: number }[] {
  let previousEnd = 0;
  let next = 0;
  return [...answer.matchAll(CITATIONS)].map(({ 0: group, index: start }) => {
    const refs = [...group.matchAll(CITED_REF)].map(([, ref = '']) => ref.trim());
    // Trimmed, so that a citation placed after the full stop still belongs to that sentence.
    const ends = [...answer.slice(previousEnd, start).trimEnd().matchAll(SENTENCE_END)];
    const sentenceStart = previousEnd + (ends.at(-1)?.index ?? 0);
    for (let claim = claims[next]; claim && claim.start < start; claim = claims[++next]) {
      if (claim.start >= sentenceStart) claim.refs = refs;
    }
    previousEnd = start + group.length;
    return { refs, start, end: start + group.lastIndexOf(']') + 1 };
  });
}
