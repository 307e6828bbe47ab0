import { readFileSync } from 'node:fs';
import { createPrompt } from './fixture.js';

export const SESSION_ID = 'long';
export const CONTEXT_TOKENS = 8_000;
export const REPLY_WORDS = 60;

/** The bytes that this process has read from files and sockets. */
export const getBytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync('/proc/self/io', 'utf8'))[1]);

export const createMessage = (index) =>
  `Where is my order ${index}, and when will it arrive? It was due on Monday. ${createPrompt({ text: REPLY_WORDS })}`;
