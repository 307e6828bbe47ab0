import assert from 'node:assert/strict';
import { type DurableEvent, type ErrorCode, isSdkError } from '@longhaul/core';
import { getErrorMessage } from '@longhaul/core/internal';
import { SCHEMA_VERSION } from '@longhaul/core/log';
import type { DurableEventStore } from '../ports/event-store.ts';
import type { DurableExecutionLeaseStore, LeaseRequest } from '../ports/lease-store.ts';
import type { QueuedCommand } from '../ports/work-queue.ts';

export type LeasedStore = DurableEventStore & DurableExecutionLeaseStore;

/** Conformance checks, keyed by the behaviour that each verifies. */
export type Checks<Store> = Record<string, (store: Store) => Promise<void>>;

export const FIRST_APPEND = { expectedLastSequence: 0 };

/** Creates `count` events that follow the sequence `after`. */
export function createSampleEvents(after: number, count: number, fields: Partial<DurableEvent> = {}): DurableEvent[] {
  return Array.from({ length: count }, (_, index) => {
    const sequence = after + index + 1;
    const envelope = { schemaVersion: SCHEMA_VERSION, sequence, eventId: `w.${sequence}`, recordedAt: Date.now() };
    // The cast is safe because a store does not validate an event's data against its type.
    return { ...envelope, type: 'turn_started', data: { turn: sequence }, ...fields } as DurableEvent;
  });
}

/** Creates the first events of a log, one for each of `texts`, with the text nested in its data. */
export function createLargeEvents(texts: string[]): DurableEvent[] {
  return texts.flatMap((text, index) =>
    createSampleEvents(index, 1, { type: 'tool_note_saved', data: { key: 'note', value: [null, { text }] } }),
  );
}

export function createLeaseRequest(ownerId: string, ttlMs = 60_000): LeaseRequest {
  return { ownerId, leaseId: `lease-of-${ownerId}`, ttlMs };
}

export function createInputCommand(commandId: string, content = 'Hello'): QueuedCommand {
  return { type: 'input', commandId, inputId: commandId, content };
}

export async function assertRejectsWithCode(call: Promise<unknown>, code: ErrorCode): Promise<void> {
  await assert.rejects(call, (error) => {
    assert.ok(isSdkError(error, code), `Expected ${code}, and got: ${getErrorMessage(error)}`);
    return true;
  });
}

export async function countFulfilled(calls: Promise<unknown>[]): Promise<number> {
  return (await Promise.allSettled(calls)).filter((outcome) => outcome.status === 'fulfilled').length;
}
