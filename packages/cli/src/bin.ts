#!/usr/bin/env node
import { main } from './main.ts';

// EPIPE means that a reader such as `head` closed the pipe, which is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

const code = await main(process.argv.slice(2));
// The agent's module may keep sockets or timers open, so exit explicitly after stdout and stderr are flushed.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((sent) => stream.write('', sent))));
process.exit(code);
