// npm run version:packages: moves the pending changesets into CHANGELOG.md, and bumps every package's version.
// Changesets alone would write one changelog per scoped package, and would skip the root package.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, readPackage } from './workspace.ts';

const PLAN_PATH = '.cache/release-plan.json';
const CHANGELOG_PATH = join(ROOT, 'CHANGELOG.md');

function runCommand(program: string, ...args: string[]): void {
  execFileSync(program, args, { cwd: ROOT, stdio: 'inherit' });
}

mkdirSync(dirname(join(ROOT, PLAN_PATH)), { recursive: true });
runCommand('changeset', 'status', `--output=${PLAN_PATH}`);
const { changesets }: { changesets: { summary: string }[] } = JSON.parse(readFileSync(join(ROOT, PLAN_PATH), 'utf8'));
if (changesets.length === 0) throw new Error('The .changeset directory has no changesets to release.');

runCommand('changeset', 'version');
const { version } = readPackage(join(ROOT, 'packages/core')).manifest;
runCommand('npm', 'pkg', 'set', `version=${version}`);

const section = [`## ${version}`, ...changesets.map(({ summary }) => summary)].join('\n\n');
const changelog = readFileSync(CHANGELOG_PATH, 'utf8');
writeFileSync(
  CHANGELOG_PATH,
  changelog.replace(/^## /m, (heading) => `${section}\n\n${heading}`),
);
