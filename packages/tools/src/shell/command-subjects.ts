import type { Command, Redirection, SyntaxNode } from 'unbash';

/** A subject of a permission rule, or a list of variants. A rule may match any variant. */
type Subject = string | string[];

/** The subject of a command line with a syntax error. No allow rule for a particular command matches it. */
const UNPARSED = '(unparsed)';

/** Syntax that runs and assigns nothing itself. Every other node is a subject, so unknown syntax needs an approval. */
const INERT_NODE_TYPES: ReadonlySet<SyntaxNode['type']> = new Set([
  'Script',
  'Statement',
  'CompoundList',
  'AndOr',
  'Pipeline',
  'Time',
  'Negation',
  'Subshell',
  'BraceGroup',
  'If',
  'Elif',
  'While',
  'Redirected',
  'Word',
  'Literal',
  'Glob',
  'SingleQuoted',
  'DoubleQuoted',
  'AnsiCQuoted',
  'BraceExpansion',
  'SimpleExpansion',
  'FileDescriptor',
  'HereDocDelimiter',
  'HereDocBody',
] as const);

/** Programs that run their arguments as a command. */
const WRAPPER_PATTERN = /^(?:command|builtin|exec|env|nohup|sudo|time)$/;

/** Builtins that evaluate an array subscript or a command in an argument, even a quoted one: `test -v 'a[$(x)]'`. */
const EVALUATING_BUILTIN_PATTERN =
  /^(?:\[|test|printf|read|declare|typeset|local|export|readonly|unset|let|wait|mapfile|readarray|eval|trap)$/;

/** Returns what a permission rule must match in `commandLine`: each command, redirection and substitution. */
export async function getCommandSubjects(commandLine: string): Promise<Subject[]> {
  const { forEachChild, parse } = await import('unbash');
  const subjects: Subject[] = [];
  const pendingNodes: SyntaxNode[] = [parse(commandLine)];
  // The loop also visits the nodes that it appends.
  for (const node of pendingNodes) {
    subjects.push(...getNodeSubjects(node));
    forEachChild(node, (child) => pendingNodes.push(child));
  }
  if (!subjects.includes(UNPARSED)) return subjects.length > 0 ? subjects : [commandLine];
  // The partial tree may lack commands that bash would run, so a deny rule also sees the text between operators.
  return [...subjects, ...commandLine.split(/[;&|()`\n]/).map(normalizeSpaces)];
}

/** Expands `git log:*` to `git log` with any arguments. A rule that spans several commands matches no subject. */
export function expandCommandRule(ruleContent: string): string[] {
  const pattern = normalizeSpaces(ruleContent);
  const unquoted = pattern.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, '_');
  if (/[;&|\r\n]|.[<>]/.test(unquoted.replace(/^>>/, '>'))) return [];
  const prefix = /^(.+?) ?:\*$/.exec(pattern)?.[1];
  return prefix === undefined ? [pattern] : [pattern, prefix, `${prefix} *`];
}

function getNodeSubjects(node: SyntaxNode): Subject[] {
  switch (node.type) {
    case 'Script':
      return node.errors?.length ? [UNPARSED] : [];
    case 'Command':
      return getSimpleCommandSubjects(node);
    case 'Redirect':
    case 'HereString':
    case 'HereDoc':
      return getRedirectionSubjects(node);
    case 'Assignment':
      return [node.text];
    case 'ParameterExpansion':
      return /^\$\{\w+\}$/.test(node.text) ? [] : [node.text];
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return node.script ? [node.text] : [node.text, UNPARSED];
    default:
      return INERT_NODE_TYPES.has(node.type) ? [] : [`(${node.type})`];
  }
}

/** Returns the command and, so that a deny rule finds the program, the command that each wrapper such as `sudo` runs. */
function getSimpleCommandSubjects({ name, args, prefix }: Command): Subject[] {
  if (!name) return [];
  const words = [name, ...args].map((word) => ({
    text: word.text,
    value: word.type === 'Word' ? word.value : word.text,
  }));
  const programIndex = Math.max(
    0,
    words.findIndex(({ value }) => !WRAPPER_PATTERN.test(value) && !/^\w+=/.test(value)),
  );
  const subjects: Subject[] = [...new Set([0, programIndex])].map((start) => {
    const command = words.slice(start);
    const quoted = normalizeSpaces(command.map(({ text }) => text).join(' '));
    // A word with whitespace keeps its quotes: `"git log"` is not the program `git`.
    const unquoted = normalizeSpaces(command.map(({ text, value }) => (/^\S+$/.test(value) ? value : text)).join(' '));
    return quoted === unquoted ? quoted : [quoted, unquoted];
  });
  const assignments = prefix.flatMap((node) => (node.type === 'Assignment' ? node.text : []));
  if (assignments.length > 0)
    subjects.push(normalizeSpaces([...assignments, ...words.map(({ text }) => text)].join(' ')));
  const evaluatesArguments = EVALUATING_BUILTIN_PATTERN.test(words[programIndex]?.value ?? '');
  const argumentText = words.map(({ value }) => value).join(' ');
  return evaluatesArguments && /`|\$[({[]|\w\[/.test(argumentText) ? [...subjects, '(Evaluation)'] : subjects;
}

function getRedirectionSubjects(redirection: Redirection): Subject[] {
  const { operator } = redirection;
  const target = (redirection.type === 'HereDoc' ? redirection.delimiter : redirection.target)?.text ?? '';
  const writesNoFile = operator === '>&' ? /^[12]$/.test(target) : target === '/dev/null';
  return writesNoFile ? [] : [[`${operator} ${target}`, operator + target]];
}

function normalizeSpaces(text: string): string {
  return text.replace(/[ \t]+/g, ' ').replace(/^ | $/g, '');
}
