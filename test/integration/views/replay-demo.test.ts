import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { createAgent } from '@longhaul/sdk';
import { replaySession, scriptedModel } from '@longhaul/sdk/testing';
import { createTempDirectory, createRecordingTool } from '@longhaul/test-support/sessions';

const DEMO = join(import.meta.dirname, '../../../examples/durable-investigation.ts');

// The demo's agent as its model sees it. When the demo changes, this test prints what to change here.
const systemPrompt =
  'You are on call. Read the logs, find the cause, roll the bad deploy back once, wait for recovery, and report briefly.';
const createTools = (service) => [
  createRecordingTool('list_logs', {
    description: 'List the log files of the incident',
    parameters: undefined,
    kind: 'readonly',
  }),
  createRecordingTool('read_log', {
    description: 'Read one log file',
    parameters: v.object({ name: v.picklist(['alerts.log', 'deploys.log', 'checkout.log']) }),
    kind: 'readonly',
  }),
  createRecordingTool('roll_back', {
    description: 'Roll a service back by one version. Doing it twice goes back two versions.',
    parameters: v.object({ service }),
  }),
  createRecordingTool('wait_for_recovery', {
    description: 'Wait until monitoring reports that the service has recovered',
    parameters: undefined,
    kind: 'readonly',
    durable: true,
    execute: (_, context) => context.waitForSignal('recovered', { timeoutMs: 86_400_000 }),
  }),
];

it("replays the demo's log, and reports the difference once the prompt or a schema has changed", async () => {
  const directory = createTempDirectory();
  // No API key is passed on, so the demo uses its scripted model.
  await promisify(execFile)(process.execPath, ['--conditions=longhaul-source', DEMO], { env: { TMPDIR: directory } });
  const tools = createTools(v.string());
  const agent = createAgent({
    provider: scriptedModel([]),
    model: 'scripted',
    systemPrompt,
    tools,
    permissionRules: { allow: [{ toolName: 'roll_back' }] },
    storagePath: join(
      directory,
      readdirSync(directory).find((name) => name.startsWith('longhaul-demo-')),
    ),
  });
  const replayWithChanges = (changes) => replaySession(agent.extend(changes), { sessionId: 'incident-checkout' });

  expect(await replayWithChanges({})).toEqual({ requests: 1, modelResponses: 5, toolCalls: 6 });
  // A replay runs a durable tool's own code, with the recorded results of its operations.
  expect(tools.filter(({ durable }) => !durable).flatMap(({ runs }) => runs)).toEqual([]);
  await expect(replayWithChanges({ systemPrompt: 'Do nothing.' })).rejects.toThrow(
    /systemPrompt: .*\n.*it is now "Do nothing."/,
  );
  await expect(replayWithChanges({ tools: createTools(v.number()) })).rejects.toThrow(
    /tools.roll_back.schema: .*\n.*"type":"number"/,
  );
});
