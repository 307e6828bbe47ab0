export interface CodeBlock {
  /** The 1-based line number of the opening fence. */
  line: number;
  code: string;
  /** False for a block fenced "ts check", which is only type-checked. */
  runs: boolean;
}

// Blocks in every language are matched, so that a fence quoted inside one is not parsed as a sample.
const FENCED_BLOCK_PATTERN = /^(?<indent> *)(?<fence>`{3,})(?<info>[^`\n]*)\n(?<code>.*?)^ *\k<fence>`* *$/gms;

export function extractTypeScriptBlocks(markdown: string): CodeBlock[] {
  const text = markdown.replaceAll('\r\n', '\n');
  return [...text.matchAll(FENCED_BLOCK_PATTERN)].flatMap(
    ({ index, groups: { indent = '', info = '', code = '' } = {} }) => {
      const [language = '', mode] = info.trim().split(/\s+/);
      if (!['ts', 'typescript'].includes(language)) return [];
      const line = text.slice(0, index).split('\n').length;
      return [{ line, code: code.replace(new RegExp(`^${indent}`, 'gm'), ''), runs: mode !== 'check' }];
    },
  );
}
