import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { JsonObject } from '../base/json.ts';

/** A plain JSON Schema. Write it inline or `as const` and its type is inferred. */
export type JsonSchema = { readonly [keyword: string]: unknown };

/** valibot, any Standard Schema that can describe itself as JSON Schema, or plain JSON Schema. */
export type Schema = StandardSchemaV1 | JsonSchema;

/** The type of `outputFormat`: any schema that a tool's `parameters` accepts. */
export type OutputFormat = Schema;

/** The type of the values that a schema accepts, after parsing. */
export type InferSchema<S> = S extends StandardSchemaV1 ? StandardSchemaV1.InferOutput<S> : FromJsonSchema<S>;

type Scalars = { string: string; number: number; integer: number; boolean: boolean; null: null };

type FromJsonSchema<S> = S extends { const: infer Value }
  ? Value
  : S extends { enum: readonly (infer Value)[] }
    ? Value
    : S extends { anyOf: readonly (infer Option)[] } | { oneOf: readonly (infer Option)[] }
      ? FromJsonSchema<Option>
      : S extends { properties: infer Properties }
        ? FromProperties<Properties, S extends { required: readonly (infer Key)[] } ? Key : never>
        : S extends { type: infer Type }
          ? FromType<Type extends readonly (infer Each)[] ? Each : Type, S>
          : unknown;

type FromType<Type, S> = Type extends keyof Scalars
  ? Scalars[Type]
  : Type extends 'array'
    ? (S extends { items: infer Item } ? FromJsonSchema<Item> : unknown)[]
    : Type extends 'object'
      ? JsonObject
      : unknown;

type FromProperties<Properties, Required> = {
  -readonly [Key in keyof Properties as Key extends Required ? Key : never]: FromJsonSchema<Properties[Key]>;
} & {
  -readonly [Key in keyof Properties as Key extends Required ? never : Key]?: FromJsonSchema<Properties[Key]>;
};

export type Parsed<T> = { ok: true; value: T } | { ok: false; problem: string };
