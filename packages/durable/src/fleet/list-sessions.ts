import type { SessionFilter, SessionListing } from '../ports/session-catalog.ts';
import { callStore } from '../stores/store-call.ts';
import type { ClientContext } from './client-context.ts';

/** Lists sessions. The tenant is checked again, because a custom store may ignore that part of the filter. */
export async function listSessions(
  { store, policy }: ClientContext,
  filter?: SessionFilter,
): Promise<SessionListing[]> {
  const sessions = await callStore(policy, () => store.listSessions(filter));
  return filter?.tenantId === undefined ? sessions : sessions.filter(({ tenantId }) => tenantId === filter.tenantId);
}
