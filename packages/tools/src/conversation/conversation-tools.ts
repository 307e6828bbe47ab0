import { defineTool, PermissionMode, type ToolDefinition, type ToolYield, toolResult } from '@longhaul/core';
import * as v from 'valibot';
import { describeParameter } from '../base/parameter-schemas.ts';

const MAX_TODOS = 200;
const MAX_QUESTIONS = 8;

export function createTodoWriteTool(): ToolDefinition {
  const todo = v.object({
    content: v.pipe(v.string(), v.minLength(1)),
    status: v.picklist(['pending', 'in_progress', 'completed']),
    activeForm: v.optional(
      describeParameter(v.string(), 'How to show it while in progress, such as "Running the tests".'),
    ),
  });
  return defineTool({
    name: 'TodoWrite',
    description:
      'Replaces your task list, which the user sees. Use it for work of several steps, send the whole list each ' +
      'time, and mark a task completed as soon as it is.',
    parameters: v.object({ todos: v.pipe(v.array(todo), v.maxLength(MAX_TODOS)) }),
    kind: 'readonly',
    source: 'builtin',
    execute({ todos }) {
      const done = todos.filter(({ status }) => status === 'completed').length;
      return toolResult({ content: `${done} of ${todos.length} tasks are completed.`, display: { todos } });
    },
  });
}

export function createAskUserQuestionTool(): ToolDefinition {
  const question = v.object({
    question: v.pipe(v.string(), v.minLength(1)),
    header: v.optional(describeParameter(v.string(), 'A label of a word or two.')),
    options: v.optional(v.array(v.object({ label: v.string(), description: v.optional(v.string()) }))),
    multiSelect: v.optional(describeParameter(v.boolean(), 'Whether several options may be chosen.')),
  });
  return defineTool({
    name: 'AskUserQuestion',
    description:
      'Asks the user, and waits for the answer. Use it only for what you cannot find out or decide yourself.',
    parameters: v.object({ questions: v.pipe(v.array(question), v.minLength(1), v.maxLength(MAX_QUESTIONS)) }),
    kind: 'readonly',
    source: 'builtin',
    decision: 'question',
    execute(_input, { answer }) {
      if (answer === undefined) return 'The user gave no answer.';
      return `The user answered: ${typeof answer === 'string' ? answer : JSON.stringify(answer)}`;
    },
  });
}

export function createExitPlanModeTool(): ToolDefinition {
  return defineTool({
    name: 'ExitPlanMode',
    description: 'In plan mode, where changes are refused, shows the user your plan and asks to start on it.',
    parameters: v.object({ plan: describeParameter(v.pipe(v.string(), v.minLength(1)), 'The plan, in Markdown.') }),
    // Plan mode denies every other `kind`.
    kind: 'readonly',
    source: 'builtin',
    decision: 'approval',
    async *execute(): AsyncGenerator<ToolYield, string> {
      const patch = { scope: 'session', permissionMode: PermissionMode.DEFAULT } as const;
      yield { kind: 'effect', effect: { type: 'runtimePatch', patch } };
      return 'The user approved the plan. Carry it out.';
    },
  });
}
