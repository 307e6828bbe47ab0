// Keeps a redraw from changing what the user is about to click. It wraps every render, so no component can bypass it.
import { options } from 'preact';

/** How long a new or moved button stays disabled. It exceeds a user's reaction time. */
const ARMING_DELAY_MS = 600;
const ACTION_SELECTOR = 'button[data-action]';

const armingTimers = new WeakMap<Element, ReturnType<typeof setTimeout>>();

export function installLayoutGuard(): void {
  options.debounceRendering = (flushRenders) => queueMicrotask(() => renderWithoutShift(flushRenders));
  const blockDisarmedClick = (event: MouseEvent): void => {
    if (!(event.target instanceof Element && event.target.closest(`${ACTION_SELECTOR}[aria-disabled]`))) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener('click', blockDisarmedClick, { capture: true });
}

function renderWithoutShift(flushRenders: () => void): void {
  const anchors = findAnchors().map((element) => ({ element, top: element.getBoundingClientRect().top }));
  const positions = getActionPositions();
  flushRenders();
  const anchor = anchors.find(({ element }) => element.isConnected);
  if (anchor) scrollMainBy(anchor.element, anchor.element.getBoundingClientRect().top - anchor.top);
  for (const [button, { x, y }] of getActionPositions()) {
    const before = positions.get(button);
    if (!before || Math.abs(before.x - x) > 2 || Math.abs(before.y - y) > 2) disarmButton(button);
  }
}

/** Returns the scroll anchors in priority order: the element under the pointer, then the focused or selected element. */
function findAnchors(): Element[] {
  const hovered = [...document.querySelectorAll('main :hover')].reverse();
  const candidates = [...hovered, document.activeElement, getSelection()?.anchorNode?.parentElement];
  // A panel scrolls its own content, so the panel itself is the scroll anchor.
  return candidates.flatMap((element) => (element?.closest('main *') ? (element.closest('.scroll') ?? element) : []));
}

function scrollMainBy(anchor: Element, distance: number): void {
  const main = anchor.closest('main');
  if (!main || Math.abs(distance) < 1) return;
  const target = main.scrollTop + distance;
  const content = main.firstElementChild;
  // Short content cannot scroll, so it is extended.
  if (content instanceof HTMLElement && target > main.scrollHeight - main.clientHeight)
    content.style.minHeight = `${target + main.clientHeight}px`;
  main.scrollTop = target;
}

function getActionPositions(): Map<Element, DOMRect> {
  return new Map(
    Array.from(document.querySelectorAll(ACTION_SELECTOR), (button) => [button, button.getBoundingClientRect()]),
  );
}

/** Briefly disables a new or moved `button`, because a click at its position was intended for another element. */
function disarmButton(button: Element): void {
  button.setAttribute('aria-disabled', 'true');
  clearTimeout(armingTimers.get(button));
  armingTimers.set(
    button,
    setTimeout(() => button.removeAttribute('aria-disabled'), ARMING_DELAY_MS),
  );
}
