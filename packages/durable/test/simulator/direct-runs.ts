import type { Agent, SdkError } from '@longhaul/core';
import { sleep } from '@longhaul/core/internal';
import { type Fleet, STORE_OR_LEASE_ERROR, type WorkerProcess, type Simulation } from './fleet.ts';

/** Error codes for a session that has another owner, needs recovery, or was handed off. */
const SESSION_UNAVAILABLE_ERROR =
  /^(DURABLE_SESSION_RECOVERY_REQUIRED|SESSION_(BUSY|CLOSED|HANDED_OFF|ALREADY_EXISTS|NO_PENDING_REQUEST))$/;

/** Runs a session outside the worker, as a web handler would, and checks that each reported result is stored. */
export function runDirectly(simulation: Simulation, fleet: Fleet, sessionId: string, task: string): void {
  const { world } = simulation;
  const workerProcess = [...fleet.workers].find(({ draining }) => !draining);
  const work = world.random.pickItem([runOnce, holdAndHandOff]);
  workerProcess?.process.deliverLater(0, () => {
    if (workerProcess.draining) return;
    world.addTraceLine(workerProcess.process.name, () => `${work.name} ${task}`);
    work(simulation, workerProcess, sessionId, task).catch(({ code, message }: SdkError) => {
      world.addTraceLine(workerProcess.process.name, () => `${task} is refused: ${message}`);
      const expected = STORE_OR_LEASE_ERROR.test(code) || SESSION_UNAVAILABLE_ERROR.test(code);
      if (workerProcess.process.alive && !expected)
        world.reportViolation('a host received an unexpected error', `${code} ${message}`);
    });
  });
}

async function runOnce({ world, oracle }: Simulation, { agent }: WorkerProcess, sessionId: string, task: string) {
  const { requestId, status, version } = await agent.run(task, { sessionId });
  world.countCoverage('reported: agent.run');
  const state = oracle.states.get(sessionId);
  const stored =
    status === 'suspended' || status === 'waiting' || state?.requests.get(requestId)?.outcome?.status === status;
  if (!stored || version > (state?.sequence ?? 0)) {
    world.reportViolation('an acknowledgement was not stored', `${requestId} was reported ${status}`);
  }
}

async function holdAndHandOff(
  { world, oracle }: Simulation,
  workerProcess: WorkerProcess,
  sessionId: string,
  task: string,
) {
  const session = await openSession(workerProcess.agent, sessionId, oracle.states.has(sessionId));
  try {
    const { inputId } = await session.send(task);
    world.countCoverage('reported: session.send');
    if (!oracle.states.get(sessionId)?.inputs.has(inputId)) {
      world.reportViolation('an acknowledgement was not stored', `input ${task} was reported accepted`);
    }
    const readStream = async (): Promise<void> => {
      for await (const event of session.stream()) {
        if (event.type !== 'result' || event.subtype !== 'success') continue;
        if (oracle.states.get(sessionId)?.requests.get(event.requestId)?.outcome?.status === 'succeeded') continue;
        world.reportViolation('an acknowledgement was not stored', `${event.requestId} was streamed as a success`);
      }
    };
    await Promise.race([readStream(), sleep(workerProcess.process.clock, world.random.nextInteger(0, 1_000))]);
  } finally {
    // The timeout exceeds the duration of every tool, so that the handoff leaves no outcome unknown.
    await session.suspendForHandoff({ timeoutMs: 60_000 });
  }
}

function openSession(agent: Agent, sessionId: string, exists: boolean) {
  return exists ? agent.resumeSession(sessionId, { action: 'continue' }) : agent.createSession({ sessionId });
}
