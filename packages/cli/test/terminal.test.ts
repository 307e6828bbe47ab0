import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { AGENT, COMMAND, createWorkspace } from './fixture.ts';

/** Runs the command in a tmux server of its own. */
function startInTerminal(prompt: string) {
  const workspace = createWorkspace();
  const runTmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(workspace.directory, 'tmux'), ...args], {
      env: workspace.env,
      encoding: 'utf8',
    });
  const script = '"$@"; echo "exit $?"; read -r _';
  runTmux(
    'new-session',
    '-d',
    '-x',
    '100',
    '-y',
    '40',
    'sh',
    '-c',
    script,
    'sh',
    ...COMMAND,
    'run',
    prompt,
    '--agent',
    AGENT,
  );
  onTestFinished(() => void runTmux('kill-server'));
  const captureScreen = () => runTmux('capture-pane', '-p', '-J').replace(/ +$/gm, '');
  return {
    ...workspace,
    captureScreen,
    sendKeys: (...keys: string[]) => runTmux('send-keys', ...keys),
    waitForScreen: (pattern: RegExp) => expect.poll(captureScreen, { timeout: 30_000 }).toMatch(pattern),
  };
}

describe.skipIf(!hasPrerequisite('tmux'))('in a terminal', () => {
  it('asks before a refund, and ends with the cost', async () => {
    const { waitForScreen, sendKeys, countPayments } = startInTerminal('Refund order 7');
    await waitForScreen(/Let me check\.\n● look_up_order[^]*refund waits for approval.*\n +order: 7\n.*\nAllow\?/);
    expect(countPayments()).toBe(0);
    sendKeys('y', 'Enter');
    await waitForScreen(/: y\n.*✓ refund Paid\nThe refund's outcome: Paid\nsucceeded .*\$0\.\d+.*\nexit 0/);
    expect(countPayments()).toBe(1);
  });

  it('steers with what is typed, and sends the reason for a denial to the model', async () => {
    const { waitForScreen, sendKeys, countPayments, captureScreen } = startInTerminal('Think for ever');
    await waitForScreen(/Thinking it over\n›/);
    sendKeys('Refund order 7', 'Enter');
    await waitForScreen(/Allow\?/);
    sendKeys('it was a gift', 'Enter');
    await waitForScreen(/The refund's outcome: .*it\swas\sa\sgift[^]*exit 0/);
    expect(captureScreen()).toMatch(/^Thinking it over\n› Refund order 7\n↳ steered\nLet me check\./);
    expect(countPayments()).toBe(0);
  });

  it('wraps a long answer at its words, and loses none of it', async () => {
    const words = Array.from({ length: 150 }, (_, index) => `word${index}`).join(' ');
    const { waitForScreen, captureScreen } = startInTerminal(words);
    await waitForScreen(/exit 0/);
    expect(captureScreen().replaceAll('\n', ' ')).toContain(`You said: ${words} succeeded`);
  });

  it('aborts on Ctrl-C while it works', async () => {
    const { waitForScreen, sendKeys } = startInTerminal('Think for ever');
    await waitForScreen(/Thinking it over/);
    sendKeys('C-c');
    await waitForScreen(/aborted.*\nexit 130/);
  });

  it('leaves the approval open on Ctrl-C at its prompt', async () => {
    const { waitForScreen, sendKeys, store } = startInTerminal('Refund order 7');
    await waitForScreen(/Allow\?/);
    sendKeys('C-c');
    await waitForScreen(/longhaul approve run_[^]*exit 4/);
    expect(await store.listSessions()).toMatchObject([{ status: 'suspended' }]);
  });
});
