import type { SessionListing } from '@longhaul/sdk';
import type { OperatorStatus, SessionRow } from './types.ts';

export const OPERATOR_STATUSES: OperatorStatus[] = [
  'idle',
  'running',
  'waiting',
  'suspended',
  'stalled',
  'blocked',
  'failed',
  'damaged',
];

export function needsAttention({ status, attention }: Pick<SessionRow, 'status' | 'attention'>): boolean {
  if (status === 'idle' && attention === 'unknown_outcome') return true;
  return status !== 'idle' && status !== 'running' && status !== 'waiting';
}

export function getOperatorStatus({
  status,
  ownerId,
  pendingCommands,
  lastOutcome,
}: Pick<SessionListing, 'status' | 'ownerId' | 'pendingCommands' | 'lastOutcome'>): OperatorStatus {
  const hasWork = status === 'running' || (status === 'idle' && Boolean(pendingCommands));
  if (hasWork) return ownerId === undefined ? 'stalled' : 'running';
  return status === 'idle' && lastOutcome === 'failed' ? 'failed' : status;
}
