import * as v from 'valibot';
import { SdkError } from '../base/errors.ts';
import type { ToolDefinition, ToolResult } from '../contracts/tool.ts';
import type { AgentDefinition } from '../contracts/tool-source.ts';
import { suggestName } from '../base/parse-options.ts';
import { getRecordKey } from '../state/archived-records.ts';
import { getSubagentId } from '../state/queries.ts';
import type { SubagentState } from '../state/state.ts';
import { CallPause } from '../scope/call-pause.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import type { Subagents } from './subagents.ts';
import { defineTool } from '../definition/define-tool.ts';
import { toolResult } from '../definition/tool-result.ts';

/** The maximum nesting depth of subagents under a root session. A subagent at this depth gets no `Task` tool. */
export const MAX_SUBAGENT_DEPTH = 5;
const MAX_ACTIVE_SUBAGENTS = 32;

export function describeSubagents(agents: Record<string, AgentDefinition>): string {
  const lines = Object.keys(agents)
    .sort()
    .map((name) => `- ${name}: ${agents[name]?.description}`);
  return `Subagents that Task can start:\n${lines.join('\n')}`;
}

const createDescribedString = (text: string): v.GenericSchema<string> => v.pipe(v.string(), v.description(text));

export function createTaskTools(
  session: SessionScope,
  subagents: Subagents,
  agents: Record<string, AgentDefinition>,
): ToolDefinition[] {
  // The task tools need no approval and no timeout, because both apply to each call that the subagent makes.
  const common = {
    kind: 'readonly',
    sideEffect: 'idempotent',
    source: 'builtin',
    timeoutMs: Number.MAX_SAFE_INTEGER,
  } as const;
  const taskId = createDescribedString('The id that Task returned');
  const { log } = session;

  const loadSubagent = async (id: string): Promise<SubagentState> => {
    await log.readHistory((history) => history.loadRecords([getRecordKey('subagents', id)]));
    return getSubagent(id);
  };
  const getSubagent = (id: string): SubagentState => {
    const child = log.state.subagents.get(id);
    if (child) return child;
    throw new SdkError(
      'TOOL_INPUT_INVALID',
      `No task has the id "${id}".${suggestName(id, [...log.state.subagents.keys()])}`,
    );
  };
  const waitForAnswer = async (child: SubagentState, signal: AbortSignal): Promise<ToolResult> => {
    await subagents.waitWhileRunning(child, signal);
    if (child.status === 'waiting') throw new CallPause({ subagentId: child.id });
    if (child.status === 'succeeded') return toolResult({ content: child.text });
    return toolResult({ content: `The subagent did not finish (${child.status}). ${child.text}`, isError: true });
  };

  return [
    defineTool({
      ...common,
      name: 'Task',
      description: 'Gives a task to a subagent, which sees nothing of this conversation, and returns its answer.',
      parameters: v.object({
        subagent_type: createDescribedString("The subagent's name"),
        prompt: v.pipe(createDescribedString('The whole task'), v.regex(/\S/)),
        description: v.optional(createDescribedString('A few words on what it is for')),
        run_in_background: v.optional(v.pipe(v.boolean(), v.description('Return a task id at once, for TaskOutput'))),
      }),
      // A scope such as `Task(reviewer, tester)` names subagents. A deny rule also sees the other arguments.
      checkAccess: (input) => ({ subjects: [input.subagent_type], denySubjects: Object.values(input).map(String) }),
      expandRule: (ruleContent) => [ruleContent, ...ruleContent.split(',').map((name) => name.trim())].filter(Boolean),
      execute({ subagent_type: agent, run_in_background: background = false }, { idempotencyKey, signal }) {
        const subagentId = getSubagentId(idempotencyKey);
        if (!log.state.subagents.has(subagentId)) {
          assertCanStartSubagent(session, agents, agent);
          log.recordEvent('subagent_started', { subagentId, agent, background }, { toolAttemptId: idempotencyKey });
        }
        subagents.startRunnable();
        return background ? { task_id: subagentId, status: 'running' } : waitForAnswer(getSubagent(subagentId), signal);
      },
    }),
    defineTool({
      ...common,
      name: 'TaskOutput',
      description: "Returns a background task's answer, and waits for it unless block is false.",
      parameters: v.object({ task_id: taskId, block: v.optional(v.boolean()) }),
      interruptBehavior: 'cancel',
      async execute({ task_id: id, block = true }, { signal }) {
        const child = await loadSubagent(id);
        return block || !log.state.activeSubagents.has(id)
          ? waitForAnswer(child, signal)
          : { task_id: id, status: child.status };
      },
    }),
    defineTool({
      ...common,
      name: 'TaskStop',
      description: 'Stops a background task.',
      parameters: v.object({ task_id: taskId }),
      async execute({ task_id: id }) {
        const child = await loadSubagent(id);
        await subagents.stopSubagents(id);
        return { task_id: id, status: child.status };
      },
    }),
  ];
}

export function assertCanStartSubagent(
  { log, depth }: SessionScope,
  agents: Record<string, AgentDefinition>,
  agent: string,
): void {
  if (depth >= MAX_SUBAGENT_DEPTH) {
    throw new SdkError(
      'TOOL_INPUT_INVALID',
      `Subagent "${agent}" would be nested more than ${MAX_SUBAGENT_DEPTH} levels deep.`,
    );
  }
  if (!Object.hasOwn(agents, agent)) {
    throw new SdkError(
      'TOOL_INPUT_INVALID',
      `No subagent is named "${agent}". The available subagents are: ${Object.keys(agents).join(', ')}.`,
    );
  }
  if (log.state.activeSubagents.size >= MAX_ACTIVE_SUBAGENTS) {
    throw new SdkError(
      'TOOL_QUEUE_FULL',
      `${MAX_ACTIVE_SUBAGENTS} subagents are already active, which is the limit. Wait for one to finish.`,
    );
  }
}
