import type { SessionTarget } from '@longhaul/core';
import {
  type Caller,
  EventStream,
  logFailure,
  openSessionWatch,
  sendThreadCommands,
  type StreamTranslator,
} from '@longhaul/core/http';
import { planCommands } from './input/plan-commands.ts';
import type { RunInput } from './input/run-input.ts';
import type { HandlerConfig } from './options.ts';
import type { AgUiStream } from './output/ag-ui-stream.ts';
import { RunView } from './output/run-view.ts';

export interface RunRequest {
  input: RunInput;
  caller: Caller;
  target: SessionTarget;
  /** Aborts when the client disconnects. */
  signal: AbortSignal;
}

/** Sends the commands that `input` implies, then streams the thread. The response starts after they are stored. */
export async function serveRun(
  { input, caller, target, signal }: RunRequest,
  config: HandlerConfig,
): Promise<Response> {
  const watch = await openSessionWatch(config, target, signal);
  const { snapshot } = watch;
  try {
    const { sent, rejection } = await sendThreadCommands(config.gateway, target, caller, () =>
      planCommands(input, snapshot, caller, config.input),
    );
    const stream: AgUiStream = new EventStream(config.keepAliveMs, watch.close);
    const view = new RunView(stream, config.limits, { input, caller, snapshot, sent });
    if (rejection) {
      logFailure(config, rejection, target.sessionId);
      view.endWithFailure(rejection);
    } else view.finishIfIdle();
    watch.pipeEvents(input.action === 'watch' ? extendUntilNextEvent(view) : view, stream);
    return stream.toResponse();
  } catch (error) {
    watch.close();
    throw error;
  }
}

/** Keeps the response open after the run's last event, until the session changes. The client then connects again. */
function extendUntilNextEvent(view: RunView): StreamTranslator {
  let hasChanged = false;
  return {
    get ended() {
      return hasChanged;
    },
    translateEvent(event) {
      if (view.ended) hasChanged = true;
      else view.translateEvent(event);
    },
    endWithFailure(failure) {
      if (!view.ended) view.endWithFailure(failure);
    },
  };
}
