import type { Event } from '@ag-ui/core';
import type { EventStream } from '@longhaul/core/http';

type WithStringType<E> = E extends Event ? Omit<E, 'type'> & { type: `${E['type']}` } : never;

/** A protocol event whose `type` is a string literal instead of an enum, so that `@ag-ui/core` is never loaded. */
export type AgUiEvent = WithStringType<Event>;

export type AgUiStream = EventStream<AgUiEvent>;
