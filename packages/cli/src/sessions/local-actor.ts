import type { Actor } from '@longhaul/sdk';

/** Returns the operating system's user, who is logged as the actor of this command's decisions. */
export function getLocalActor(): Actor {
  return { id: process.env.USER || process.env.USERNAME || 'operator' };
}
