import { setTimeout as sleep } from 'node:timers/promises';
import { type ModelServer, startModelServer } from 'longhaul/testing';
import { createScaledClock, type TimeScale } from './scaled-clock.ts';

const MINUTE_MS = 60_000;
/** Longhaul estimates four bytes a token, so its first estimates are a quarter too low. */
const BYTES_PER_TOKEN = 3;
const MAX_OUTPUT_TOKENS = 600;
const MS_PER_OUTPUT_TOKEN = 5;

export interface LimitedModel {
  server: ModelServer;
  summarizeCalls(): { callCount: number; rejectedCount: number; tokenCount: number; utilization: number };
}

/** Starts a model that calls `look_up` and then answers, and that sends 429 when any 60 s would exceed `tokensPerMinute`. */
export async function startLimitedModel(tokensPerMinute: number, timeScale: TimeScale): Promise<LimitedModel> {
  const clock = createScaledClock(timeScale);
  const accepted: { at: number; tokens: number }[] = [];
  let rejectedCount = 0;
  const sumTokens = (since: number, until: number): number =>
    accepted.reduce((sum, { at, tokens }) => (at > since && at <= until ? sum + tokens : sum), 0);

  const server = await startModelServer({
    record: false,
    async script({ body, toolResults }) {
      const at = clock.now();
      const inputTokens = Math.ceil(JSON.stringify(body).length / BYTES_PER_TOKEN);
      const outputTokens = Math.ceil(Math.random() * MAX_OUTPUT_TOKENS);
      const tokens = inputTokens + outputTokens;
      if (sumTokens(at - MINUTE_MS, at) + tokens > tokensPerMinute) {
        rejectedCount++;
        return { fault: { status: 429, headers: { 'retry-after': '1' } } };
      }
      accepted.push({ at, tokens });
      await sleep((outputTokens * MS_PER_OUTPUT_TOKEN) / timeScale.speed);
      const usage = { inputTokens, outputTokens };
      return toolResults.length > 0 ? { text: 'Done.', usage } : { toolCalls: [{ name: 'look_up', input: {} }], usage };
    },
  });

  return {
    server,
    // Utilization is the share of the limit that the last 60 s used, averaged from the first full minute to the last call.
    summarizeCalls() {
      const shares: number[] = [];
      for (let at = (accepted[0]?.at ?? 0) + MINUTE_MS; at <= (accepted.at(-1)?.at ?? 0); at += 100) {
        shares.push(sumTokens(at - MINUTE_MS, at) / tokensPerMinute);
      }
      return {
        callCount: accepted.length + rejectedCount,
        rejectedCount,
        tokenCount: sumTokens(-Infinity, Infinity),
        utilization: shares.reduce((sum, share) => sum + share, 0) / shares.length,
      };
    },
  };
}
