/** Identifies a session and its log: one path segment of at most 200 bytes. */
export type SessionId = string;

/** Identifies a request. */
export type RequestId = string;

/** Identifies an input, and the user message that it becomes. */
export type InputId = string;

/** The 1-based position of an event in its log. */
export type EventSequence = number;

/** A number that increases with each new owner of a session. */
export type FencingToken = number;
