export const SCALE = Number(process.env.BENCH_SCALE ?? 1);
if (!(SCALE > 0)) throw new Error(`BENCH_SCALE must be a positive number, not "${process.env.BENCH_SCALE}".`);

/** Multiplies `size` by BENCH_SCALE, which allows measuring sizes that the code was not tuned for. */
export const scaleSize = (size: number): number => Math.max(1, Math.round(size * SCALE));
