import {
  assertMayApprove,
  type Caller,
  createHttpHandler,
  getThreadTarget,
  type HttpHandler,
  type HttpProtocol,
  readJsonBody,
  stopThread,
} from '@longhaul/core/http';
import { getCapabilities } from './capabilities.ts';
import { parseRunInput } from './input/run-input.ts';
import { type CreateAgUiHandlerOptions, type HandlerConfig, resolveOptions } from './options.ts';
import { serveRun } from './serve-run.ts';

/** A web-standard request handler. Given a `Request`, it never rejects. */
export type AgUiHandler = HttpHandler;

const PROTOCOL: HttpProtocol = {
  name: 'AG-UI',
  methods: ['POST'],
  codes: { input: 'AG_UI_INPUT', limit: 'AG_UI_LIMIT', forbidden: 'AG_UI_FORBIDDEN' },
};

/** Creates an AG-UI endpoint for an agent in this process or in a fleet. A closed connection never stops a run. */
export function createAgUiHandler(options: CreateAgUiHandlerOptions): AgUiHandler {
  const config = resolveOptions(options);
  return createHttpHandler(PROTOCOL, config, (request, caller) => handleRequest(request, caller, config));
}

async function handleRequest(request: Request, caller: Caller, config: HandlerConfig): Promise<Response> {
  const input = parseRunInput(await readJsonBody(request, config.limits), config);
  if (input.action === 'capabilities') return Response.json(getCapabilities(config));
  const approves = input.resume.some((entry) => entry.status === 'resolved' && entry.payload.decision === 'approve');
  if (approves) assertMayApprove(caller, 'answer an approval');
  const target = getThreadTarget(config.agentId, caller, input.threadId);
  if (input.action === 'stop') {
    await stopThread(config.gateway, target, caller);
    return new Response(null, { status: 204 });
  }
  return serveRun({ input, caller, target, signal: request.signal }, config);
}
