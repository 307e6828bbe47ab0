import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { compileSchema } from '../../src/schemas/compile-schema.ts';
import { decodeJsonText } from '../../src/definition/decode-json-text.ts';

const wrapSchema = (value, keywords) => ({ type: 'object', properties: { value }, ...keywords });
const point = {
  $id: 'Point',
  type: 'object',
  properties: { x: { $ref: '#/$defs/n' } },
  $defs: { n: { type: 'number' } },
};

describe('a JSON Schema', () => {
  it.each([
    ['identity escapes', { pattern: '^\\#\\w+\\_\\@\\ $' }, '#a_@ ', '#a_@'],
    ['a hyphen after a class escape', { pattern: '^[\\w-.]+$' }, 'a-b.c', 'a/b'],
    ['a property escape beside an identity escape', { pattern: "^[\\p{L}\\'\\-]{2,4}$" }, "é'-", 'p{L}'],
    ['unescaped braces', { pattern: '^{\\d{2}}]$' }, '{12}]', '{1}]'],
    ["Python's anchors", { pattern: '\\A\\d+\\Z' }, '12', 'A12Z'],
    [
      'an identity escape in patternProperties',
      { patternProperties: { '^x\\-': { type: 'number' } } },
      { 'x-a': 1 },
      { 'x-a': '' },
    ],
    ['a format', { type: 'string', format: 'email' }, 'root@localhost is fine', 7],
    ['a property named format', { properties: { format: { enum: ['csv'] } } }, { format: 'csv' }, { format: 'xls' }],
    ['an exclusive draft-04 bound', { minimum: 5, exclusiveMinimum: true }, 6, 5],
    ['an inclusive draft-04 bound', { maximum: 5, exclusiveMaximum: false }, 5, 6],
    ['a nullable type', { type: 'string', nullable: true }, null, 1],
    ['a nullable enum', { type: 'string', enum: ['a'], nullable: true }, null, 'b'],
    ['a nullable reference', { allOf: [{ $ref: '#/components/code' }], nullable: true }, null, 'b'],
    ['a reference into an unknown keyword', { $ref: '#/components/code' }, '1:2', '12'],
    [
      'a repeated $id',
      { type: 'array', prefixItems: [point, point, { $ref: 'Point' }] },
      [{ x: 1 }, { x: 2 }, {}],
      [{}, { x: '' }],
    ],
    [
      '$ref in instance data',
      { const: { $ref: 'a' }, default: { $ref: 'b' }, examples: [{ $ref: 'c' }] },
      { $ref: 'a' },
      {},
    ],
    ['null keywords and a boolean required', { type: 'object', properties: null, enum: null, required: true }, {}, []],
  ])('is validated correctly with %s', async (_name, valueSchema, validValue, invalidValue) => {
    for (const $schema of [undefined, 'https://json-schema.org/draft/2020-12/schema']) {
      const schema = wrapSchema(valueSchema, {
        $schema,
        components: { code: { type: 'string', pattern: '\\d\\:\\d' } },
      });
      const { parse, jsonSchema } = compileSchema(schema, 'It');
      expect(await parse({ value: validValue })).toMatchObject({ ok: true });
      expect(await parse({ value: invalidValue })).toMatchObject({ ok: false });
      expect(jsonSchema).toEqual(schema);
    }
  });

  it('applies exclusive bounds in the draft-04 dialect', async () => {
    const $schema = 'http://json-schema.org/draft-04/schema#';
    const { parse } = compileSchema(wrapSchema({ maximum: 10, exclusiveMaximum: true }, { $schema }), 'It');
    expect([(await parse({ value: 9 })).ok, (await parse({ value: 10 })).ok]).toEqual([true, false]);
  });

  it.each([
    [{ pattern: '(' }, 'Invalid regular expression'],
    [{ not: { $ref: '#/$defs/missing' } }, '$ref "#/$defs/missing" has no target'],
  ])('is refused for %j', (valueSchema, message) => {
    expect(() => compileSchema(wrapSchema(valueSchema), 'It')).toThrow(
      expect.objectContaining({ code: 'SCHEMA_INVALID', message: expect.stringContaining(message) }),
    );
  });
});

describe('a value sent as JSON text', () => {
  it.each([
    [{ type: 'array', items: { type: 'integer' } }, '[1, "2"]', [1, 2]],
    [{ anyOf: [{ type: 'number' }, { type: 'null' }] }, '-1.5', -1.5],
    [{ $ref: '#' }, '{"value":"{}"}', { value: {} }],
    [{ enum: [1, 2] }, '2', 2],
    [{ type: 'boolean' }, 'false', false],
    [v.array(v.object({ count: v.number() })), [{ count: '3' }], [{ count: 3 }]],
  ])('is decoded for schema %#', (valueSchema, value, expected) => {
    const schema = '~standard' in valueSchema ? v.object({ value: valueSchema }) : wrapSchema(valueSchema);
    expect(decodeJsonText({ value }, compileSchema(schema, 'It').jsonSchema)).toEqual({ value: expected });
  });

  it.each([
    [{ type: ['string', 'array'] }, '[1]'],
    [{ anyOf: [{ type: 'number' }, { enum: ['all'] }] }, '5'],
    [{ description: 'Any value' }, '5'],
    [{ type: 'integer' }, '9007199254740993'],
    [{ type: 'integer' }, '007'],
    [{ type: ['array', 'null'] }, 'null'],
    [{ type: 'array' }, '{}'],
  ])('is left unchanged for %j and %s', (valueSchema, value) => {
    expect(decodeJsonText({ value }, wrapSchema(valueSchema))).toEqual({ value });
  });
});
