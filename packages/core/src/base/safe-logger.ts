import type { AgentLogger } from './logger.ts';
import type { SecretRedactor } from './redactor.ts';

/** Wraps `logger` so that its arguments are redacted and its exceptions are ignored. */
export function createSafeLogger(logger: AgentLogger, redactor: SecretRedactor): AgentLogger {
  const wrapLevel =
    (level: keyof AgentLogger): AgentLogger['info'] =>
    (message, fields) => {
      try {
        // `console` prints an `undefined` argument.
        if (fields === undefined) logger[level](redactor.redact(message));
        else logger[level](redactor.redact(message), redactor.redact(fields));
      } catch {
        // An exception from `logger` must not fail a run, and there is no other logger to report it to.
      }
    };
  return { debug: wrapLevel('debug'), info: wrapLevel('info'), warn: wrapLevel('warn'), error: wrapLevel('error') };
}
