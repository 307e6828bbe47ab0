import { type AssistantPart, type Message, type ModelProvider, ProviderError, getText } from '@longhaul/core';
import { sleep } from '@longhaul/core/internal';
import type { Host } from './fleet.ts';
import { Random } from './random.ts';
import { SCHEDULED_INPUT } from './scenario.ts';
import { CONNECTION_RESET } from './tools.ts';
import type { World } from './world.ts';

const FAILURES = ['transient', 'transient', 'rate_limited', 'rate_limited', 'permanent', 'context_overflow'] as const;
const MAX_SUBAGENT_DEPTH = 2;
/** Higher than the number of rounds of any task. */
const FINAL_ROUND = 99;

/**
 * Creates a model whose response depends only on the seed and the history. After a lost response it requests the
 * same operations again, so the bank detects an unrecorded effect as a repeat.
 */
export function createSeededModel(host: Host): ModelProvider {
  const { world, process } = host;
  return {
    id: 'seeded',
    retry: { maxAttempts: 3, baseDelayMs: 50 },
    async generate({ sessionId, messages, purpose }, { signal, onText }) {
      if (process.alive) checkCall(host, sessionId, messages, purpose);
      const content = purpose ? [{ type: 'text' as const, text: 'Work was done.' }] : generateResponse(world, messages);
      host.passBoundary('in a model call');
      await sleep(process.clock, world.random.nextInteger(0, 150), signal);
      onText(getText(content).slice(0, 3));
      await sleep(process.clock, world.random.nextInteger(0, 50), signal);
      if (world.shouldInjectFault('model'))
        throw new ProviderError('It failed.', { failureClass: world.random.pickItem(FAILURES) });
      const finishReason = content.length > 1 ? 'tool_calls' : 'stop';
      return { content, finishReason, usage: { inputTokens: 10, outputTokens: 1 } };
    },
  };
}

/** Each user message is a task's name, and each response's text is `task.round`. An operation is `task.round.index`. */
function generateResponse(world: World, messages: readonly Message[]): AssistantPart[] {
  const last = messages.findLast((each) => each.role === 'assistant' || (each.role === 'user' && !each.synthetic));
  // Every occurrence of the schedule has the same text, so its id names its task.
  const lastText = last?.content === SCHEDULED_INPUT ? last.id : getText(last?.content ?? '');
  const dotIndex = lastText.lastIndexOf('.');
  const [task, round] =
    last?.role === 'user' ? [lastText, 0] : [lastText.slice(0, dotIndex), Number(lastText.slice(dotIndex + 1)) + 1];
  // A summary that replaced the latest response says that its work was done.
  const isSummarized = messages
    .slice(messages.lastIndexOf(last) + 1)
    .some((each) => getText(each.content).startsWith('[Summary'));
  if (isSummarized) return [{ type: 'text', text: `${task}.${FINAL_ROUND}` }];
  const text = `${task}.${round}`;
  const depth = (task.split('.').length - 1) / 2;
  const { tools, smallWindow, isLarge } = world.scenario;
  const maxRounds = smallWindow && depth === 0 ? 5 : isLarge ? 2 : 1;
  const isOccurrence = task.startsWith('input_schedule');
  const rounds = isOccurrence && !isLarge ? 0 : new Random(world.seed, task).nextInteger(depth > 0 ? 0 : 1, maxRounds);
  const content: AssistantPart[] = [{ type: 'text', text }];
  if (last?.role === 'assistant') content.push(...findCallsToRetry(last.content, messages));
  if (round >= rounds) return content;

  const random = new Random(world.seed, text);
  const backgroundTask = /"task_id":"(\w+)"/.exec(getText(messages.at(-1)?.content ?? ''))?.[1];
  for (let index = random.pickItem(isLarge ? [1, 1, 2, 3] : [1, 1, 2]); index > 0; index--) {
    const operation = `${text}.${index}`;
    let name: string = random.pickItem(tools);
    if (name === 'Task' && !random.nextBoolean(1 - depth / MAX_SUBAGENT_DEPTH)) name = 'pay';
    const input =
      name === 'Task'
        ? { subagent_type: 'helper', prompt: operation, run_in_background: random.nextBoolean(0.5) }
        : { operation };
    content.push({ type: 'tool_call', id: '', name, input });
  }
  if (backgroundTask && random.nextBoolean(0.6)) {
    const name = random.pickItem(['TaskOutput', 'TaskOutput', 'TaskStop']);
    content.push({ type: 'tool_call', id: '', name, input: { task_id: backgroundTask } });
  }
  return content;
}

function findCallsToRetry(parts: AssistantPart[], messages: readonly Message[]): AssistantPart[] {
  const wasReset = (toolCallId: string) =>
    messages.some(
      (each) =>
        each.role === 'tool' && each.toolCallId === toolCallId && getText(each.content).startsWith(CONNECTION_RESET),
    );
  return parts.flatMap((part) =>
    part.type === 'tool_call' && wasReset(part.id)
      ? { type: 'tool_call', id: '', name: part.name, input: part.input }
      : [],
  );
}

function checkCall(
  { world, oracle, process }: Host,
  sessionId: string,
  messages: readonly Message[],
  purpose: string | undefined,
): void {
  if (!oracle.holdsLease(process, sessionId))
    world.reportViolation('a stale owner acted', `${process.name} called the model`);
  const problem = findHistoryProblem(messages);
  if (problem) world.reportViolation('a history is invalid', `${problem} in ${sessionId}`);
  if (purpose || world.scenario.checkpointPolicy === 'decision') return;
  const joinIds = (list: readonly Message[] = []): string => list.map(({ id }) => id).join();
  const stored = oracle.states.get(sessionId);
  if (!stored?.request?.attempt || joinIds(stored.context) !== joinIds(messages)) {
    world.reportViolation('the model was sent what is not stored', sessionId);
  }
}

/** Returns the reason why a strict provider would reject `messages`, if there is one. */
function findHistoryProblem(messages: readonly Message[]): string | undefined {
  let unanswered: string[] = [];
  for (const message of messages) {
    if (message.role === 'tool') {
      if (unanswered.shift() !== message.toolCallId) return `result ${message.id} does not follow its call`;
    } else if (unanswered.length > 0) {
      break;
    } else if (message.role === 'assistant') {
      if (message.partial) return `partial answer ${message.id} was sent`;
      unanswered = message.content.flatMap((part) => (part.type === 'tool_call' ? part.id : []));
    }
  }
  if (unanswered.length > 0) return `call ${unanswered[0]} has no result`;
  if (new Set(messages.map(({ id }) => id)).size < messages.length) return 'a message is there twice';
  return messages.at(0)?.role === 'user' && messages.at(-1)?.role !== 'assistant'
    ? undefined
    : 'it does not start with the user, or ends with the assistant';
}
