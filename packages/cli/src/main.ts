import manifest from '../package.json' with { type: 'json' };
import { EXIT, getExitCode, toFailure } from './exit-codes.ts';
import { Output, applyStyle } from './text/output.ts';
import { formatCommandHelp, formatOverview } from './command-line/help.ts';
import { parseCommandLine } from './command-line/parse.ts';

/** Executes one command line, and resolves with its exit code. */
export async function main(args: string[]): Promise<number> {
  const out = new Output();
  try {
    const { selected, operands, flags } = parseCommandLine(args);
    if (!selected || flags.help) {
      if (selected) out.printText(formatCommandHelp(selected.name, selected.command));
      else out.printText(flags.version ? `${manifest.version}\n` : formatOverview());
      return EXIT.done;
    }
    const [{ Invocation }, executeCommand] = await Promise.all([
      import('./invocation.ts'),
      selected.command.loadModule(),
    ]);
    const invocation = new Invocation(operands, flags, out);
    try {
      await invocation.loadAgents(selected.command.defaultAgent);
      return await executeCommand(invocation);
    } finally {
      await invocation.close();
    }
  } catch (error) {
    const failure = toFailure(error);
    if (args.includes('--json')) out.printJson({ error: failure });
    else out.printDiagnostic(applyStyle('red', 'longhaul: '), failure.message);
    return getExitCode(failure);
  }
}
