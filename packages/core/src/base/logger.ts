import type { JsonObject } from './json.ts';

/** A structured logger. `console` implements it. */
export interface AgentLogger {
  debug(message: string, fields?: JsonObject): void;
  info(message: string, fields?: JsonObject): void;
  warn(message: string, fields?: JsonObject): void;
  error(message: string, fields?: JsonObject): void;
}
