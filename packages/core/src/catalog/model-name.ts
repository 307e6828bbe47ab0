export interface ModelName {
  family: 'claude' | 'gpt' | 'o' | 'gemini' | 'mistral' | 'deepseek';
  /** The words beside the version, without a date: `sonnet`, `luna`, `codex-max`. Empty if there are none. */
  variant: string;
  /** The major and minor version, as in 4.5. Zero if the name has no version. */
  version: number;
}

const CLAUDE = /claude-(?:([a-z]+)-)?(\d\d?)(?:[-.](\d))?(?!\d)(?:-([a-z]+))?/;
// Azure spells GPT-3.5 as `gpt-35`.
const VERSIONED = /^(?:ft:|chat)?(gpt(?=-)|gemini|o)-?(3(?=5)|\d+)(\.\d)?((?:-[a-z]+)*)/;
const MISTRAL = /(?:mi[sx]|code?s|devs|magis|minis|pix)tral/;

/**
 * Parses names such as `claude-3-5-haiku-latest`, `us.anthropic.claude-opus-4-1-20250805-v1:0` and `openai/gpt-6.1-sol`.
 * Returns undefined for other families and for aliases.
 */
export function parseModelName(model: string): ModelName | undefined {
  const name = model.slice(model.lastIndexOf('/') + 1).toLowerCase();
  if (name.includes('claude-mythos-preview')) return { family: 'claude', variant: 'mythos', version: 4.6 };
  const [, leading, major, minor = 0, trailing] = CLAUDE.exec(name) ?? [];
  if (major) return { family: 'claude', variant: leading ?? trailing ?? '', version: Number(`${major}.${minor}`) };
  const [, family, whole, fraction = '', suffix = ''] = VERSIONED.exec(name) ?? [];
  if (family === 'gpt' || family === 'gemini' || family === 'o') {
    return { family, variant: suffix.slice(1), version: Number(`${whole}${fraction}`) };
  }
  if (name.startsWith('deepseek-')) return { family: 'deepseek', variant: name.slice('deepseek-'.length), version: 0 };
  return MISTRAL.test(name) ? { family: 'mistral', variant: '', version: 0 } : undefined;
}
