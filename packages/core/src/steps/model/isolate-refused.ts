/** The search starts no new bisection after this many calls of `isAcceptedWithout`. */
const MAX_PROBES = 64;

/**
 * Returns the items that must be excluded for a request to be accepted, by repeated bisection. The request must be
 * refused with all of `items` and accepted with none. Where two items conflict, the earlier in `items` is kept.
 */
export async function isolateRefused<Item extends { type: string }>(
  items: readonly Item[],
  isAcceptedWithout: (excluded: Item[]) => Promise<boolean>,
): Promise<Item[]> {
  const refused: Item[] = [];
  let probeCount = 0;
  const probeWithout = (undecided: readonly Item[]): Promise<boolean> => (
    probeCount++, isAcceptedWithout([...refused, ...undecided])
  );
  let decidedCount = 0;
  while (probeCount < MAX_PROBES) {
    // Keeping the first `acceptedCount` items is accepted, and keeping the first `refusedCount` is refused.
    let acceptedCount = decidedCount;
    let refusedCount = items.length;
    while (refusedCount - acceptedCount > 1) {
      const middle = Math.floor((acceptedCount + refusedCount) / 2);
      if (await probeWithout(items.slice(middle))) acceptedCount = middle;
      else refusedCount = middle;
    }
    refused.push(...items.slice(acceptedCount, refusedCount));
    decidedCount = refusedCount;
    if (decidedCount === items.length || (await probeWithout([]))) return refused;
  }
  // Reaching `MAX_PROBES` suggests that the model refuses a whole item type, as a text-only model refuses every image.
  const undecided = items.slice(decidedCount);
  const refusedTypes = new Set(refused.map(({ type }) => type));
  const sameType = undecided.filter(({ type }) => refusedTypes.has(type));
  return [...refused, ...((await probeWithout(sameType)) ? sameType : undecided)];
}
