import type { AgentLogger, Clock } from '@longhaul/core';
import { createPortSchema } from '@longhaul/core/internal';
import * as v from 'valibot';

export const clockOption = v.optional(createPortSchema<Clock>('a Clock', 'now', 'monotonic', 'setTimer', 'uniqueId'));
export const loggerOption = v.optional(
  createPortSchema<AgentLogger>('a logger with debug, info, warn and error', 'warn', 'error'),
);

/** The id of an owner, a lease, an agent or a command: restricted to text that every store can index. */
export const identifier: v.GenericSchema<string> = v.pipe(
  v.string(),
  v.regex(/^[^\p{Cc}\p{Cs}]{1,256}$/u, 'must be 1 to 256 characters, with no control characters.'),
);
