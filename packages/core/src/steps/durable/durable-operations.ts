import * as v from 'valibot';
import { SdkError } from '../../base/errors.ts';
import { createCallbackSchema, parseOptions } from '../../base/parse-options.ts';
import {
  approvalOptions,
  type DurableOperations,
  type QuestionResult,
  questionOptions,
  signalName,
  signalWaitOptions,
  sleepOptions,
  type StepContext,
  stepName,
  stepOptions,
  subagentOptions,
} from '../../contracts/durable-tool.ts';
import type { Schema } from '../../contracts/schema.ts';
import { type CompiledSchema, compileSchema } from '../../schemas/compile-schema.ts';
import { assertCanStartSubagent } from '../../subagents/task-tools.ts';
import type { DurableExecution } from './durable-execution.ts';
import type { DurableCall } from './operation-driver.ts';
import { runObserved } from './promise-observer.ts';
import { runningStep, StepDriver } from './step-driver.ts';
import {
  createDecisionDriver,
  createSignalDriver,
  createSubagentDriver,
  createTimerDriver,
  parseWithSchema,
} from './wait-drivers.ts';

type OperationName = keyof DurableOperations;
type UntypedOperations = Record<OperationName, (...parameters: unknown[]) => Promise<unknown>>;

const OPERATION_NAMES: OperationName[] = [
  'runStep',
  'sleep',
  'waitForSignal',
  'requestApproval',
  'askQuestion',
  'runSubagent',
];
const stepFunction = createCallbackSchema<(step: StepContext) => unknown>();
const promptText = v.pipe(v.string(), v.regex(/\S/, 'is empty.'));

function mapOperations(create: (name: OperationName) => UntypedOperations[OperationName]): DurableOperations {
  // The result types come from the callers' schemas, which the operations apply at run time.
  return Object.fromEntries(OPERATION_NAMES.map((name) => [name, create(name)])) as unknown as DurableOperations;
}

/** The operations in the context of a tool that is not durable. */
export const UNAVAILABLE_OPERATIONS = mapOperations((name) => async () => {
  throw new SdkError(
    'TOOL_NOT_DURABLE',
    `context.${name}() can be called only from the execute() of a tool with "durable: true".`,
  );
});

/** Creates the operations of one execution. Each validates its arguments, and rejects before it records anything. */
export function createDurableOperations(durableCall: DurableCall, execution: DurableExecution): DurableOperations {
  const operations = createUncheckedOperations(durableCall, execution);
  return mapOperations((name) => (...parameters) => {
    try {
      if (runningStep.getStore() === durableCall) {
        throw new SdkError(
          'INPUT_INVALID',
          `context.${name}() cannot be called inside a step, because a finished step does not run again.`,
        );
      }
      return runObserved(false, () => operations[name](...parameters));
    } catch (error) {
      return Promise.reject(error);
    }
  });
}

function createUncheckedOperations(durableCall: DurableCall, execution: DurableExecution): UntypedOperations {
  const { session } = durableCall.run;
  return {
    runStep(rawName, rawExecute, rawOptions = {}) {
      const name = parseArgument(stepName, rawName, 'The name of runStep()');
      const execute = parseArgument(stepFunction, rawExecute, `The function of step "${name}"`);
      const options = parseArgument(stepOptions, rawOptions, `Step "${name}"`);
      const { sideEffect = 'non_idempotent' } = options;
      const unusable = sideEffect === 'non_idempotent' ? 'retry' : 'reconcile';
      if (options[unusable])
        throw new SdkError(
          'INPUT_INVALID',
          `Step "${name}": "${unusable}" cannot be used with sideEffect "${sideEffect}".`,
        );
      return execution.requestOperation('step', name, new StepDriver(durableCall, name, execute, options));
    },
    sleep: (options) =>
      execution.requestOperation(
        'timer',
        '',
        createTimerDriver(durableCall, parseArgument(sleepOptions, options, 'sleep()')),
      ),
    waitForSignal(rawName, options = {}) {
      const name = parseArgument(signalName, rawName, 'The name of waitForSignal()');
      const { timeoutMs, schema } = parseArgument(signalWaitOptions, options, 'waitForSignal()');
      const compiled = compileOptionalSchema(schema, 'waitForSignal(): "schema"');
      return execution.requestOperation('signal', name, createSignalDriver(durableCall, name, timeoutMs, compiled));
    },
    requestApproval(options) {
      const { reason, timeoutMs } = parseArgument(approvalOptions, options, 'requestApproval()');
      return execution.requestOperation(
        'decision',
        'approval',
        createDecisionDriver(durableCall, { kind: 'approval', reason }, timeoutMs),
      );
    },
    askQuestion(options) {
      const { message, timeoutMs, schema } = parseArgument(questionOptions, options, 'askQuestion()');
      const compiled = compileOptionalSchema(schema, 'askQuestion(): "schema"');
      const answerSchema = compiled && structuredClone(compiled.jsonSchema);
      const askUntilValid = (reason: string): Promise<QuestionResult<unknown>> =>
        execution
          .requestOperation(
            'decision',
            'question',
            createDecisionDriver(durableCall, { kind: 'question', reason, answerSchema }, timeoutMs),
          )
          .then(async ({ outcome, answer = null, ...details }) => {
            if (outcome !== 'allow_once') return { ...details, outcome };
            const parsed = await parseWithSchema(compiled, answer);
            return parsed.ok
              ? { ...details, outcome, answer: parsed.value }
              : askUntilValid(`${message}\nThe previous answer was not valid. ${parsed.problem}`);
          });
      return askUntilValid(message);
    },
    runSubagent(rawAgent, rawPrompt, options = {}) {
      const agent = parseArgument(v.string(), rawAgent, 'The agent of runSubagent()');
      const prompt = parseArgument(promptText, rawPrompt, 'The prompt of runSubagent()');
      const { outputFormat } = parseArgument(subagentOptions, options, 'runSubagent()');
      const compiled = compileOptionalSchema(outputFormat, 'runSubagent(): "outputFormat"');
      if (!execution.isLogged('subagent', agent)) assertCanStartSubagent(session, session.toolRegistry.agents, agent);
      return execution.requestOperation('subagent', agent, createSubagentDriver(durableCall, agent, prompt, compiled));
    },
  };
}

function parseArgument<const S extends v.GenericSchema>(schema: S, value: unknown, subject: string): v.InferOutput<S> {
  return parseOptions(schema, value, subject, 'INPUT_INVALID');
}

function compileOptionalSchema(schema: Schema | undefined, subject: string): CompiledSchema | undefined {
  return schema === undefined ? undefined : compileSchema(schema, subject);
}
