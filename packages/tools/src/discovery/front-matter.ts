import type * as Yaml from 'js-yaml';

// Other agents accept front matter that is not valid YAML, so many published files are invalid. Each field is therefore
// parsed on its own and only on request, and a description that is not quoted is read as plain text.

const KEY_PATTERN = /^(["']?)([A-Za-z_][\w.-]*)\1[ \t]*:(?=\s|$)/;
/** Fields that restrict tools. Reading one as part of a description would silently remove the restriction. */
const RESTRICTION_KEY_PATTERN = /^(?:(?:dis)?allowed)?tools$/;
const DEFINITION_KEY_PATTERN = /^(?:name|description|model|disablemodelinvocation)$/;
/** Labels of the example conversations that descriptions contain. */
const PROSE_LABEL_PATTERN = /^(?:[A-Z].*|user|assistant|context|commentary)$/;

/** Returns the value of a front matter field, or `undefined`. Keys ignore letter case, `-` and `_`. */
export type GetField = (key: string) => unknown;

/** Splits the `text` of a Markdown file into its front matter and body. Throws if it has no front matter. */
export function parseFrontMatter(text: string, yaml: typeof Yaml): { getField: GetField; body: string } {
  const markdown = text.replace(/\r\n?/g, '\n').trimStart();
  const match = /^---[^\S\n]*\n([^]*?)\n---[^\S\n]*(?:\n|$)/.exec(markdown);
  if (!match) throw new Error('it must start with front matter between two "---" lines.');
  // Text copied from a web page contains no-break spaces, which YAML does not accept as separators.
  const fields = splitFields((match[1] ?? '').replaceAll('\u00a0', ' '));
  // The failsafe schema keeps every scalar a string, so a Skill may be named 2048 or "no".
  const parseValue = (source: string): unknown =>
    Object.values(yaml.load(`key:${source}\n`, { schema: yaml.FAILSAFE_SCHEMA }) ?? {})[0];
  const getField: GetField = (key) => {
    const [source, ...duplicates] = fields.get(normalizeKey(key)) ?? [];
    if (duplicates.some((duplicate) => duplicate.trim() !== source?.trim())) {
      throw new Error(`its front matter sets "${key}" ${duplicates.length + 1} times, with different values.`);
    }
    if (source === undefined) return undefined;
    if (key === 'description' && !/^\s*["'|>]/.test(source)) return source.replace(/\n#.*/g, '').trim();
    const value = key === 'description' ? source : dropTrailingProse(key, source);
    try {
      return parseValue(value);
    } catch {
      return readInvalidYaml(key, (key === 'description' ? value : value.replace(/\s#.*/g, '')).trim());
    }
  };
  return { getField, body: markdown.slice(match[0].length).trim() };
}

/** Returns the source text after each top-level `key:`, by normalized key. */
function splitFields(frontMatter: string): Map<string, string[]> {
  const indentation = /^([ \t]*)[^\s#]/m.exec(frontMatter)?.[1] ?? '';
  const lines = frontMatter
    .split('\n')
    .map((line) => (line.startsWith(indentation) ? line.slice(indentation.length) : line));
  const lastExampleEnd = lines.findLastIndex((line) => line.includes('</example>'));
  const fields: { key: string; source: string }[] = [];
  let isInExample = false;
  for (const [index, line] of lines.entries()) {
    const [label = '', , rawKey = ''] = KEY_PATTERN.exec(line) ?? [];
    const key = normalizeKey(rawKey);
    const current = fields.at(-1);
    const isProse =
      current?.key === 'description' &&
      !RESTRICTION_KEY_PATTERN.test(key) &&
      ((isInExample && index <= lastExampleEnd) ||
        (PROSE_LABEL_PATTERN.test(rawKey) && !DEFINITION_KEY_PATTERN.test(key)));
    if (key !== '' && !isProse) fields.push({ key, source: line.slice(label.length) });
    else if (current) current.source += `\n${line}`;
    if (/<\/?example>/.test(line)) isInExample = line.lastIndexOf('<example>') > line.lastIndexOf('</example>');
  }
  const sources = new Map<string, string[]>();
  for (const { key, source } of fields) (sources.get(key) ?? sources.set(key, []).get(key))?.push(source);
  return sources;
}

/** Truncates `source` at an unindented line outside a list. Throws if `key` restricts tools, since the line may name one. */
function dropTrailingProse(key: string, source: string): string {
  const prose = /\n(?![\s#[\]{}]|- |$)(?<![,[][ \t]*\n).*/.exec(source);
  if (!prose) return source;
  if (!RESTRICTION_KEY_PATTERN.test(normalizeKey(key))) return source.slice(0, prose.index);
  throw new Error(
    `the line ${JSON.stringify(prose[0].trim().slice(0, 100))} after "${key}" is neither a field nor indented.`,
  );
}

/** Reads a value that is not valid YAML as text, without its block indicator or outer quotes. */
function readInvalidYaml(key: string, source: string): string {
  const quote = /^["']/.exec(source)?.[0];
  if (!quote) return source.replace(/^[|>][+-]?\s/, '').trim();
  if (!source.includes(quote, 1))
    throw new Error(`the value of "${key}" opens a ${quote} quote and does not close it.`);
  return key === 'description' && source.endsWith(quote) ? source.slice(1, -1) : source;
}

function normalizeKey(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '');
}
