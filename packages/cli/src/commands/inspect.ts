import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { EXIT } from '../exit-codes.ts';
import { parseIntegerFlag } from '../flags.ts';
import { listenOnPort, requireSameOrigin } from '../http/listen.ts';
import { createInspectorHandler } from '../inspector/handler.ts';
import type { InspectorAccess } from '../inspector/options.ts';
import type { Invocation } from '../invocation.ts';
import { getLocalActor } from '../sessions/local-actor.ts';
import { readSession } from '../sessions/read.ts';
import { DEFAULT_DRAIN_SECONDS, waitForStopSignal } from '../signals.ts';
import { applyStyle } from '../text/output.ts';

export async function startInspector(invocation: Invocation): Promise<number> {
  const { out, flags, reader } = invocation;
  const [sessionId] = invocation.operands;
  const port = parseIntegerFlag(flags, 'port') ?? 0;
  // Reports an invalid store or session id before listening.
  await (sessionId === undefined ? reader.getHeadSequence('inspector') : readSession(reader, sessionId));

  // The token is in the path, because browsers send a cookie to every port of a host.
  const path = `/${randomBytes(18).toString('base64url')}/`;
  const hashText = (text: string): Buffer => createHash('sha256').update(text).digest();
  const access: InspectorAccess = {
    actor: getLocalActor(),
    role: flags['read-only'] ? 'viewer' : 'operator',
    ...(flags.tenant === undefined ? { allTenants: true } : { tenantId: flags.tenant }),
  };
  const handler = createInspectorHandler({
    store: invocation.writer,
    readOnlyStore: reader,
    agents: invocation.hasAgent ? invocation.agents : [],
    redactor: invocation.redactor,
    // The user has the store's credentials, and could write the decision with `longhaul approve`.
    enforceCanDecide: false,
    authorize: ({ url }) =>
      timingSafeEqual(hashText(new URL(url).pathname), hashText(path))
        ? access
        : new Response('Open the address that `longhaul inspect` printed. It changes at each launch.\n', {
            status: 403,
          }),
  });

  const stopped = waitForStopSignal();
  const { server, origin } = await listenOnPort(requireSameOrigin(handler), port);
  const url = `${origin}${path}${sessionId === undefined ? '' : `#/sessions/${encodeURIComponent(sessionId)}`}`;
  if (flags.json) out.printJson({ url });
  else {
    out.printLine(`Inspecting ${invocation.address.label}. Open this address, and press Ctrl-C to stop:`);
    out.printLine('  ', applyStyle('cyan', url));
  }

  await stopped;
  server.close();
  await handler.close({ timeoutMs: DEFAULT_DRAIN_SECONDS * 1_000 });
  return EXIT.done;
}
