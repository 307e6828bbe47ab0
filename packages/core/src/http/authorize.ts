import * as v from 'valibot';
import { SdkError } from '../base/errors.ts';
import { parseOptions } from '../base/parse-options.ts';
import type { Actor } from '../contracts/permissions.ts';
import { tenantIdOption } from '../contracts/tenancy.ts';
import { HttpRequestError } from './http-errors.ts';

/** The sender of an HTTP request, as the host's `authorize` identifies it. */
export interface Caller {
  /** Threads are private to their owner. */
  ownerId: string;
  /** The tenant that owns the caller's threads. Equal owner and thread ids in two tenants are separate threads. */
  tenantId?: string;
  /** Whether the caller may answer a tool call's approval. Default false. */
  mayApprove?: boolean;
  /** The actor who answers decisions. Logged, and passed to `approvals.canDecide`. It need not own the thread. */
  actor?: Actor;
}

export type Authorize = (request: Request) => Caller | null | PromiseLike<Caller | null>;

/** Calls the host's `authorize`, and validates its result. `null` is an HTTP 403. */
export async function authorizeCaller(request: Request, authorize: Authorize): Promise<Caller> {
  const caller = await authorize(request);
  if (!caller) throw new HttpRequestError(403, 'The request is not authorised: "authorize" returned no caller.');
  const { ownerId } = caller;
  if (typeof ownerId !== 'string' || ownerId === '') {
    // Without this check, all callers without an `ownerId` would share their threads.
    throw new SdkError(
      'CONFIG_INVALID',
      `"authorize" must return null or a non-empty string "ownerId"; received ${JSON.stringify(ownerId)}.`,
    );
  }
  const { tenantId } = parseOptions(v.object({ tenantId: tenantIdOption }), caller, 'The result of "authorize"');
  return { ownerId, tenantId, mayApprove: caller.mayApprove === true, actor: caller.actor };
}

/** Throws an HTTP 403 unless `caller.mayApprove` is set. `action` completes the message "The caller may not". */
export function assertMayApprove(caller: Caller, action: string): void {
  if (caller.mayApprove) return;
  throw new HttpRequestError(403, `The caller may not ${action}: "authorize" did not return "mayApprove: true".`);
}
