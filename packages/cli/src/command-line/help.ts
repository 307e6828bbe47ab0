import { COMMANDS, type Command, getCommandFlags } from './commands.ts';
import { getFlagSpec } from '../flags.ts';

export function formatOverview(): string {
  const commands = Object.entries(COMMANDS).map(([name, { operand = '', summary }]) => [`${name} ${operand}`, summary]);
  return `Usage: longhaul <command> [options]

${formatColumns(commands)}

Every command takes --store (a directory or a PostgreSQL URL; default $LONGHAUL_STORE, or .longhaul), --json and --help.

Exit codes: 0 done, 1 failed, 2 bad usage, 3 no such session or store, 4 waits for someone, 5 damaged or diverged,
6 in conflict with another process or decision, 130 interrupted.
`;
}

export function formatCommandHelp(name: string, command: Command): string {
  const options = getCommandFlags(command).map((flag) => {
    const { value, help } = getFlagSpec(flag);
    return [value ? `--${flag} <${value}>` : `--${flag}`, help];
  });
  const usage = ['longhaul', name, command.operand, '[options]'].filter(Boolean).join(' ');
  return `Usage: ${usage}\n\n${command.summary}.\n\n${formatColumns(options)}\n`;
}

function formatColumns(rows: string[][]): string {
  const width = Math.max(...rows.map(([left = '']) => left.length));
  return rows.map(([left = '', right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}
