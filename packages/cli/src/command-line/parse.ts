import { parseArgs } from 'node:util';
import { COMMANDS, type Command, getCommandFlags } from './commands.ts';
import { FLAGS, type Flags, UsageError } from '../flags.ts';

export interface CommandLine {
  /** Absent if the arguments name no command. */
  selected?: { name: string; command: Command };
  operands: string[];
  flags: Flags;
}

export function parseCommandLine(args: string[]): CommandLine {
  const { values, positionals, tokens } = parseArgs({
    args,
    options: FLAGS,
    allowPositionals: true,
    strict: false,
    tokens: true,
  });
  const help = positionals[0] === 'help' || values.help === true;
  const [name, ...operands] = positionals[0] === 'help' ? positionals.slice(1) : positionals;
  if (name === undefined) return { operands, flags: { version: values.version === true } };
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw new UsageError(`There is no command "${name}". Use one of ${Object.keys(COMMANDS).join(', ')}.`);
  const selected = { name, command };
  if (help) return { selected, operands, flags: { help } };

  const supportedFlags = getCommandFlags(command);
  for (const token of tokens) {
    if (token.kind !== 'option' || supportedFlags.some((flag) => flag === token.name)) continue;
    throw new UsageError(`${name} has no option ${token.rawName}. It takes --${supportedFlags.join(', --')}.`);
  }
  const flags = parseValues(args);
  const { operand = '' } = command;
  if (operand.startsWith('<') && !operands[0]) throw new UsageError(`Usage: longhaul ${name} ${operand} [options]`);
  const extra = operand.includes('...') ? undefined : operands[operand ? 1 : 0];
  if (extra !== undefined) throw new UsageError(`${name} does not expect "${extra}". Quote text that has spaces.`);
  return { selected, operands, flags };
}

function parseValues(args: string[]): Flags {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true }).values;
  } catch (error) {
    throw new UsageError(error instanceof Error ? error.message : String(error));
  }
}
