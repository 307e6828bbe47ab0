import { SpanStatusCode } from '@opentelemetry/api';
import { expect, it } from 'vitest';
import { NoEffectError } from '@longhaul/sdk';
import { createFixture, DAY_MS, START } from '../../../packages/core/test/durable-tools/fixture.ts';
import { captureSpans } from './fixture.ts';

const toEpochMs = ([seconds, nanoseconds]) => seconds * 1_000 + nanoseconds / 1e6;

it('writes one span for each step and wait of a durable call, although the tool runs several times', async () => {
  const getSpans = captureSpans();
  const execute = async (context) => {
    await context.runStep('remind', () => 'sent');
    await context.sleep({ durationMs: DAY_MS });
    await context.waitForSignal('paid', { timeoutMs: DAY_MS });
    await context.waitForSignal('paid');
    await context.requestApproval({ reason: 'Write off?' });
    await context.runStep('charge', () => Promise.reject(new NoEffectError('Declined'))).catch(() => {});
    return 'Done';
  };
  const fixture = createFixture(execute, { observability: { openTelemetry: true } });
  await fixture.start();
  await fixture.advance(DAY_MS);
  await fixture.advance(DAY_MS);
  await fixture.clock.advance(DAY_MS);
  await fixture.sendSignal('paid', 5);
  const { pendingDecisions } = await fixture.resume();
  const { toolCalls } = await fixture.resume({ decision: 'approve', approvalIds: [pendingDecisions[0].approvalId] });

  const spans = getSpans().filter(({ name }) => /^(run_step|wait_for)/.test(name));
  const describeSpan = ({ name, attributes, startTime, endTime }) => [
    name,
    attributes['longhaul.outcome'] ?? attributes['longhaul.side_effect'],
    ...[startTime, endTime].map((time) => (toEpochMs(time) - START) / DAY_MS),
  ];
  expect(spans.map(describeSpan)).toEqual([
    ['run_step remind', 'non_idempotent', 0, 0],
    ['wait_for_timer collect', 'elapsed', 0, 1],
    ['wait_for_signal paid', 'timed_out', 1, 2],
    ['wait_for_signal paid', 'received', 2, 3],
    ['wait_for_decision collect', 'allow_once', 3, 3],
    ['run_step charge', 'non_idempotent', 3, 3],
  ]);
  for (const { attributes } of spans) expect(attributes['gen_ai.tool.call.id']).toBe(toolCalls[0].id);
  expect(spans.filter(({ status }) => status.code === SpanStatusCode.ERROR)).toEqual([spans.at(-1)]);
});
