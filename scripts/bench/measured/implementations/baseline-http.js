// The lower bound: node:http, a minimal SSE parser and the minimal loop, with no SDK.
import http from 'node:http';
import { createBodyEncoder, dialects, createMinimalLoop, createSseParser } from '../shared/minimal-loop.js';

export async function createRuntime({ protocol, origin, tools }) {
  const { path, headers } = dialects[protocol];
  const agent = new http.Agent({ keepAlive: true, maxFreeSockets: 1024 });
  const connect = (params, historyKey) => {
    const encode = createBodyEncoder(params, historyKey);
    return (messages, onEvent) =>
      new Promise((resolve, reject) => {
        const request = http.request(origin + path, { method: 'POST', headers, agent }, (response) => {
          if (response.statusCode !== 200) return reject(new Error(`HTTP ${response.statusCode}`));
          response.on('data', createSseParser(onEvent)).on('end', resolve).on('error', reject);
        });
        request.on('error', reject).end(encode(messages));
      });
  };
  return { run: createMinimalLoop({ protocol, tools, connect }), close: () => agent.destroy() };
}
