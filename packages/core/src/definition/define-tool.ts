import * as v from 'valibot';
import { SdkError } from '../base/errors.ts';
import type { InferSchema, Schema } from '../contracts/schema.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import { createCallbackSchema, createOptionsSchema, parseOptions, positiveInteger } from '../base/parse-options.ts';
import { compileSchema } from '../schemas/compile-schema.ts';

type Essential = 'name' | 'description' | 'kind' | 'execute';

/** Options of `defineTool`. `parameters` must describe an object, and defaults to an empty object schema. */
export type ToolOptions<S extends Schema, Dependencies = unknown> = { parameters?: S } & Pick<
  ToolDefinition<InferSchema<S>, Dependencies>,
  Essential
> &
  Partial<Omit<ToolDefinition<InferSchema<S>, Dependencies>, Essential | 'inputSchema' | 'parse' | '~dependencies'>>;

const toolOptions = createOptionsSchema({
  name: v.pipe(v.string(), v.regex(/^[^\s\p{Cc}]{1,256}$/u, 'must be 1 to 256 characters with no spaces.')),
  description: v.string(),
  parameters: v.optional(v.unknown()),
  kind: v.picklist(['readonly', 'write', 'execute']),
  sideEffect: v.optional(v.picklist(['pure', 'idempotent', 'non_idempotent'])),
  isConcurrencySafe: v.optional(v.boolean()),
  execute: createCallbackSchema(),
  reconcile: v.optional(createCallbackSchema()),
  durable: v.optional(v.boolean()),
  resolveBehavior: v.optional(createCallbackSchema()),
  checkAccess: v.optional(createCallbackSchema()),
  expandRule: v.optional(createCallbackSchema()),
  getFilePath: v.optional(createCallbackSchema()),
  pinsResult: v.optional(v.boolean()),
  isAvailable: v.optional(createCallbackSchema()),
  decision: v.optional(v.picklist(['approval', 'question', 'client_tool'])),
  interruptBehavior: v.optional(v.picklist(['block', 'cancel'])),
  timeoutMs: v.optional(positiveInteger),
  exposure: v.optional(v.picklist(['eager', 'deferred'])),
  source: v.optional(v.picklist(['builtin', 'custom', 'mcp'])),
  runsShellCommands: v.optional(v.boolean()),
  loadsSkills: v.optional(v.boolean()),
  trustLevel: v.optional(v.picklist(['trusted', 'workspace', 'remote'])),
});

const NO_PARAMETERS = { type: 'object', properties: {} } as const;

/** Defines a tool. The type of `execute`'s input is inferred from `parameters`, and that of `dependencies` from its `ExecutionContext`. */
export function defineTool<const S extends Schema = typeof NO_PARAMETERS, Dependencies = unknown>(
  options: ToolOptions<S, Dependencies>,
): ToolDefinition<InferSchema<S>, NoInfer<Dependencies>> {
  const subject = `Tool "${options?.name}"`;
  parseOptions(toolOptions, options, subject);
  if (options.durable && options.reconcile) {
    throw new SdkError(
      'CONFIG_INVALID',
      `${subject}: "reconcile" cannot be combined with "durable: true". Pass "reconcile" to each runStep() instead.`,
    );
  }
  const { parameters = NO_PARAMETERS, ...rest } = options;
  const { jsonSchema, parse } = compileSchema(parameters, `${subject}: "parameters"`);
  if (jsonSchema.type !== undefined && ![jsonSchema.type].flat().includes('object')) {
    throw new SdkError(
      'SCHEMA_INVALID',
      `${subject}: "parameters" must describe an object; its type is ${JSON.stringify(jsonSchema.type)}. Wrap the value in an object.`,
    );
  }
  const readonly = options.kind === 'readonly';
  return Object.freeze({
    ...rest,
    inputSchema: jsonSchema,
    // The schema that infers the input's type is the one that parses it.
    parse: parse as ToolDefinition<InferSchema<S>>['parse'],
    sideEffect: options.sideEffect ?? (readonly ? 'pure' : 'non_idempotent'),
    isConcurrencySafe: options.isConcurrencySafe ?? readonly,
    interruptBehavior: options.interruptBehavior ?? 'block',
    exposure: options.exposure ?? 'eager',
    source: options.source ?? 'custom',
    trustLevel: options.trustLevel ?? 'trusted',
  });
}
