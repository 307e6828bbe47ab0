import { toggleTheme } from './theme.ts';

const findElement = (selector: string): HTMLElement | null => document.querySelector(selector);

function openAdjacentSession(offset: number): void {
  const links = [...document.querySelectorAll<HTMLElement>('.session-row')];
  const link = links[Math.max(0, links.findIndex(({ ariaCurrent }) => ariaCurrent === 'page') + offset)];
  link?.click();
  link?.scrollIntoView({ block: 'nearest' });
}

const SHORTCUTS = new Map<string, () => void>([
  ['j', () => openAdjacentSession(1)],
  ['k', () => openAdjacentSession(-1)],
  ['/', () => findElement('#search')?.focus()],
  ['f', () => findElement('.segmented [aria-pressed=false]')?.click()],
  [
    'a',
    () =>
      (findElement('main .card :is(input, textarea, button):enabled') ?? findElement('main button:enabled'))?.focus(),
  ],
  ['t', toggleTheme],
]);

export function installShortcuts(): void {
  addEventListener('keydown', (event) => {
    const isTyping = event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
    const runShortcut = SHORTCUTS.get(event.key);
    if (!runShortcut || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    runShortcut();
  });
}
