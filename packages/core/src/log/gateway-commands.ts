import { gatewaySendOptions } from '../contracts/request-options.ts';
import type { Clock } from '../base/clock.ts';
import type { JsonValue } from '../base/json.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { CommandReceipt, SessionGateway, SessionTarget } from '../contracts/gateway.ts';
import { createOptionsSchema, parseOptions } from '../base/parse-options.ts';
import { unvalidatedOption } from '../contracts/value-schemas.ts';
import { parseTenantId } from '../contracts/tenancy.ts';
import { bindAnswer } from './decide.ts';
import { parseCommand } from './command-schema.ts';
import { assertSchemaLoggable, toRequestSettings } from './request-settings.ts';

const commandOptions = createOptionsSchema({ commandId: unvalidatedOption });
const decideOptions = createOptionsSchema({
  ...commandOptions.entries,
  actor: unvalidatedOption,
  clientTools: unvalidatedOption,
});
const rewindOptions = createOptionsSchema({ commandId: unvalidatedOption, messageId: unvalidatedOption });
const requestCommandOptions = createOptionsSchema({ commandId: unvalidatedOption, requestId: unvalidatedOption });
const importOptions = createOptionsSchema({
  ...commandOptions.entries,
  title: unvalidatedOption,
  metadata: unvalidatedOption,
});

type PostCommand = (target: SessionTarget, command: SessionCommand & { commandId: string }) => Promise<CommandReceipt>;

/** Validates `command`, and passes it to `post`. The command and the receipt carry the target's tenant. */
export async function postToTarget(
  clock: Clock,
  post: PostCommand,
  target: SessionTarget,
  command: SessionCommand,
): Promise<CommandReceipt> {
  const tenantId = parseTenantId(target);
  const receipt = await post(target, prepareCommand(clock, { ...command, tenantId }));
  return tenantId === undefined ? receipt : { ...receipt, tenantId };
}

/** Creates a gateway's command methods. Each validates its command and passes it to `post`. */
export function createGatewayCommands(clock: Clock, post: PostCommand): Omit<SessionGateway, 'watch' | 'listMessages'> {
  const postCommand = (target: SessionTarget, command: SessionCommand): Promise<CommandReceipt> =>
    postToTarget(clock, post, target, command);
  return {
    async send(target, content, options = {}) {
      parseOptions(gatewaySendOptions, options, 'send()');
      const {
        commandId,
        inputId = `input_${commandId ?? clock.uniqueId()}`,
        priority,
        expectedRequestId,
        rewindTo,
        runAt,
        title,
        metadata,
        ...rest
      } = options;
      const settings = toRequestSettings(rest);
      assertSchemaLoggable(rest.outputFormat);
      return postCommand(target, {
        type: 'input',
        commandId,
        inputId,
        content,
        priority,
        expectedRequestId,
        rewindTo,
        runAt: runAt instanceof Date ? runAt.getTime() : runAt,
        title,
        metadata,
        settings,
      });
    },
    async decide(target, answer, options = {}) {
      parseOptions(decideOptions, options, 'decide()');
      return postCommand(target, { type: 'decide', answer: bindAnswer(target, answer), ...options });
    },
    async cancelInput(target, inputId, options = {}) {
      parseOptions(commandOptions, options, 'cancelInput()');
      return postCommand(target, { type: 'cancel_input', inputId, ...options });
    },
    async importSession(target, messages, options = {}) {
      parseOptions(importOptions, options, 'importSession()');
      return postCommand(target, { type: 'import', messages, ...options });
    },
    async rewindSession(target, options) {
      parseOptions(rewindOptions, options, 'rewindSession()');
      return postCommand(target, { type: 'rewind', ...options });
    },
    async sendSignal(target, name, payload, options = {}) {
      return postCommand(target, createSignalCommand(clock, name, payload, options));
    },
    async retryRequest(target, options = {}) {
      parseOptions(requestCommandOptions, options, 'retryRequest()');
      return postCommand(target, { type: 'retry', ...options });
    },
    async abort(target, options = {}) {
      parseOptions(requestCommandOptions, options, 'abort()');
      return postCommand(target, { type: 'abort', ...options });
    },
  };
}

export function createSignalCommand(
  clock: Clock,
  name: string,
  payload: JsonValue | undefined,
  options: { commandId?: string },
): SessionCommand {
  parseOptions(commandOptions, options, 'sendSignal()');
  return { type: 'signal', name, payload, sentAt: clock.now(), ...options };
}

/** Returns a validated copy of `command`, with a generated `commandId` if it has none. */
export function prepareCommand(clock: Clock, command: SessionCommand): SessionCommand & { commandId: string } {
  return { ...parseCommand(command), commandId: command.commandId ?? `command_${clock.uniqueId()}` };
}
