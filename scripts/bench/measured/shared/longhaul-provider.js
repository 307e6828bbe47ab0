import { API_KEY } from './fixture.js';

const TYPES = /** @type {const} */ ({ anthropic: 'anthropic', chat: 'openai-compatible', responses: 'openai' });

/**
 * Longhaul's `provider` option for one protocol of the loopback server.
 * @param {keyof typeof TYPES} protocol
 * @param {string} origin
 */
export const createProviderConfig = (protocol, origin) => ({
  type: TYPES[protocol],
  apiKey: API_KEY,
  baseUrl: protocol === 'anthropic' ? origin : `${origin}/v1`,
});
