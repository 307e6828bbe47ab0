import { deepFreeze } from './deep-freeze.ts';
import type { JsonValue } from './json.ts';

/** A longer string is stored outside the JSON, where a store can keep it once by digest. */
const MAX_INLINE_CHARS = 64 * 1024;

/** A primitive, a plain object, or a tagged value. `frozen` is plain JSON; `freeze` wraps a frozen value that contains a blob. */
type Node =
  | string
  | number
  | boolean
  | null
  | { [key: string]: Node }
  | [tag: 'undefined']
  | [tag: 'number', text: string]
  | [tag: 'blob', index: number, length: number]
  | [tag: 'ref', id: number]
  | [tag: 'frozen', value: JsonValue]
  | [tag: 'freeze', node: Node]
  | [tag: 'array' | 'set', items: Node[]]
  | [tag: 'map', keysAndValues: Node[]];

export interface EncodedGraph {
  json: string;
  blobs: readonly string[];
}

/**
 * Serializes plain objects, arrays, Maps and Sets, and preserves shared references and frozenness. A frozen value must
 * be JSON. An object that is a key of `replacements` is serialized as the corresponding value.
 */
export function encodeGraph(root: unknown, replacements?: ReadonlyMap<object, object>): EncodedGraph {
  const ids = new Map<object, number>();
  const blobs: string[] = [];

  function encodeValue(value: unknown): Node {
    if (value === undefined) return ['undefined'];
    if (typeof value === 'number') return Number.isFinite(value) ? value : ['number', String(value)];
    if (typeof value === 'string')
      return value.length > MAX_INLINE_CHARS ? ['blob', blobs.push(value) - 1, value.length] : value;
    if (typeof value === 'boolean' || value === null) return value;
    if (typeof value !== 'object') throw new TypeError(`A value of type ${typeof value} cannot be serialized.`);
    const id = ids.get(value);
    if (id !== undefined) return ['ref', id];
    ids.set(value, ids.size);
    const object = replacements?.get(value) ?? value;
    if (!Object.isFrozen(object)) return encodeContainer(object);
    // The caller guarantees that a frozen value is JSON.
    return containsLongString(object) ? ['freeze', encodeContainer(object)] : ['frozen', object as JsonValue];
  }

  function encodeContainer(object: object): Node {
    if (Array.isArray(object)) return ['array', object.map(encodeValue)];
    if (object instanceof Set) return ['set', Array.from(object, encodeValue)];
    if (object instanceof Map) return ['map', [...object].flat().map(encodeValue)];
    return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, encodeValue(value)]));
  }

  return { json: JSON.stringify(encodeValue(root)), blobs };
}

/** The inverse of `encodeGraph`. Throws if a blob is missing or has the wrong length. */
export function decodeGraph({ json, blobs }: EncodedGraph): unknown {
  // Objects are numbered in the order of their first visit, which is the same in both directions.
  const objects: unknown[] = [];
  const registerObject = <T>(object: T): T => {
    objects.push(object);
    return object;
  };

  function decodeNode(node: Node | undefined): unknown {
    if (typeof node !== 'object' || node === null) return node;
    if (!Array.isArray(node)) return decodeObject(node);
    switch (node[0]) {
      case 'undefined':
        return undefined;
      case 'number':
        return Number(node[1]);
      case 'blob':
        if (blobs[node[1]]?.length !== node[2])
          throw new Error(`Blob ${node[1]} has ${blobs[node[1]]?.length ?? 0} characters; expected ${node[2]}.`);
        return blobs[node[1]];
      case 'ref':
        return objects[node[1]];
      case 'frozen':
        return registerObject(deepFreeze(node[1]));
      case 'freeze':
        return Object.freeze(decodeNode(node[1]));
      case 'array': {
        const array = registerObject<unknown[]>([]);
        for (const item of node[1]) array.push(decodeNode(item));
        return array;
      }
      case 'set': {
        const set = registerObject(new Set());
        for (const item of node[1]) set.add(decodeNode(item));
        return set;
      }
      case 'map': {
        const map = registerObject(new Map());
        for (let index = 0; index < node[1].length; index += 2)
          map.set(decodeNode(node[1][index]), decodeNode(node[1][index + 1]));
        return map;
      }
    }
  }

  /** Decodes in place. Each key is already an own property, so assigning to `__proto__` is safe too. */
  function decodeObject(node: Record<string, Node>): object {
    const object = registerObject<Record<string, unknown>>(node);
    for (const key of Object.keys(node)) if (typeof node[key] === 'object') object[key] = decodeNode(node[key]);
    return object;
  }

  return decodeNode(JSON.parse(json));
}

function containsLongString(value: unknown): boolean {
  if (typeof value === 'string') return value.length > MAX_INLINE_CHARS;
  return typeof value === 'object' && value !== null && Object.values(value).some(containsLongString);
}
