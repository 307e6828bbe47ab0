import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { getText } from '@longhaul/core';
import { onTestFinished } from 'vitest';
import { localTools } from '../src/index.ts';

/** Creates a workspace with `files`, a sibling directory outside its roots, and functions that call its tools. */
export function createFixture(files = {}, options = (_directories) => ({})) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'longhaul tools ')));
  const root = join(base, 'work');
  const outside = join(base, 'work-outside');
  const writeFile = (name, content) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  };
  mkdirSync(root);
  writeFile('../work-outside/private.txt', 'outside text\n');
  for (const [name, content] of Object.entries(files)) writeFile(name, content);

  const source = localTools(options({ root, outside }));
  onTestFinished(async () => {
    await source.close();
    rmSync(base, { recursive: true, force: true });
  });
  const warnings = [];
  const notes = new Map();
  const scope = {
    sessionId: 's1',
    requestId: 'r1',
    context: { capabilities: { filesystem: { roots: [root] } } },
    signal: new AbortController().signal,
    logger: { debug() {}, info() {}, error() {}, warn: (message) => warnings.push(message) },
    isDenied: () => false,
    notes: { get: (key) => notes.get(key), set: (key, value) => notes.set(key, value), flush: async () => {} },
  };
  const getTool = (name) => source.tools.find((each) => each.name === name);
  const checkAccess = async (name, input) => getTool(name).checkAccess?.(input, scope);
  const callTool = async (name, input, overrides = {}) => {
    const parsed = await getTool(name).parse(input);
    if (!parsed.ok) throw new Error(parsed.problem);
    const context = { ...scope, idempotencyKey: randomUUID(), ...overrides };
    await getTool(name).checkAccess?.(parsed.value, context);
    const result = await getTool(name).execute(parsed.value, context);
    return typeof result === 'string' ? { content: result } : result;
  };
  const callForText = async (...args) => getText((await callTool(...args)).content);
  const readBytes = (name) => readFileSync(join(root, name));
  return {
    base,
    root,
    outside,
    source,
    scope,
    warnings,
    writeFile,
    readBytes,
    getTool,
    checkAccess,
    callTool,
    callForText,
  };
}

export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
