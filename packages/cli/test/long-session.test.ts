import { expect, it } from 'vitest';
import { createWorkspace } from './fixture.ts';

it('shows the end of a long session with its totals, and the whole log only on request', async () => {
  const { agent, runCli, runCliJson } = createWorkspace();
  await using session = await agent.createSession({ sessionId: 'long' });
  for (let index = 0; index < 320; index++) {
    await session.send(`Hello ${index}`);
    await Array.fromAsync(session.stream());
  }

  const { stdout } = await runCli(['show', 'long', '--limit', '6']);
  expect(stdout).toMatch(/320 requests, 320 turns.*earlier rows.*Hello 318.*Hello 319/s);
  expect((await runCliJson(['show', 'long'])).requests).toHaveLength(320);
});
