import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { expandCommandRule, getCommandSubjects } from '../src/shell/command-subjects.ts';

const isAllowedByPrefix = async (program, command) =>
  (await getCommandSubjects(command)).every((subject) =>
    [subject].flat().some((variant) => `${variant} `.startsWith(`${program} `)),
  );

it.each([
  'git commit -m "Fix (a); b && c > d"',
  "git log --format='%h | %s $(x) `y`'",
  'git grep a\\|b "${HOME}" $USER src/{a,b}/*.ts',
  'git status # ; rm x',
  'git commit -m "one\ntwo" \\\n  --quiet',
  'if git diff --quiet; then (git push); fi &>/dev/null',
])('lets a rule for git match %j', async (command) => {
  expect(await isAllowedByPrefix('git', command)).toBe(true);
});

it.each([
  'git log "unclosed',
  'git log; fi',
  'git log "$(git x',
  '"git log" x',
  'git () { git status; }',
  'for PATH in bin; do git status; done',
  'git log $((x))',
  'git log >&file',
  'git log {PATH}>/dev/null',
  'git apply <<END\n$(rm x)\nEND',
  '!(git log)x',
])('does not let a rule for git match %j', async (command) => {
  expect(await isAllowedByPrefix('git', command)).toBe(false);
});

it('does not trust quotes in the arguments of a builtin that evaluates them', async () => {
  expect(await isAllowedByPrefix('test', "test -v 'a[$(rm x)]'")).toBe(false);
  expect(await isAllowedByPrefix('test', "test -f 'a b'")).toBe(true);
});

it.each([
  '"rm" -r x',
  '\\rm -r x',
  'sudo env A=1 rm -r x',
  'cat <<END\n$(rm -r x)\nEND',
  'case a in a) rm -r x;; esac',
  'echo "a\nrm -r x',
])('shows a deny rule the command in %j', async (command) => {
  expect((await getCommandSubjects(command)).flat()).toContain('rm -r x');
});

it('accepts a rule with a quoted operator, and no rule that spans commands', () => {
  expect(expandCommandRule("grep 'a|b' *")).toEqual(["grep 'a|b' *"]);
  expect(expandCommandRule("grep 'a' | sh")).toEqual([]);
});

it('allows no line in which bash runs a second program', async () => {
  const token = fc.constantFrom(
    ' ',
    "'",
    '"',
    '\\',
    ';',
    '\n',
    '#',
    '$',
    "$'",
    '$(',
    ')',
    '(',
    '`',
    '{',
    '}',
    '|',
    '&',
    'other',
    ' other ',
    'true ',
  );
  const lines = (await fc.sample(fc.array(token, { minLength: 2, maxLength: 8 }), { seed: 21, numRuns: 3_000 })).map(
    (tokens) => `true ${tokens.join('')}`,
  );
  const allowed = [];
  for (const line of lines) if (line.includes('other') && (await isAllowedByPrefix('true', line))) allowed.push(line);
  expect(allowed.length).toBeGreaterThan(100);
  const script = 'other() { echo "$line" >&3; }; for line; do (eval "$line"; wait); done';
  const { output } = spawnSync('bash', ['-c', script, 'bash', 'other', ...allowed], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  // The first line is a control that does run `other`.
  expect(String(output[3])).toBe('other\n');
});
