import { reaction } from 'mobx';
import { ui } from './client-state';

/** Where the next key belongs to what the user is doing. A box that is only ticked takes no text. */
const IN_USE =
  'input:not([type="checkbox"], [type="radio"]), textarea, select, .code-editor, .popup[data-state="open"], .popup[data-state="open"] *';

let navigations = 0;
let keystrokes = 0;
const keystrokesIn = new WeakMap<EventTarget, number>();

function countKeystroke({ target }: Event): void {
  keystrokes++;
  if (target) keystrokesIn.set(target, (keystrokesIn.get(target) ?? 0) + 1);
}

/** The field or menu that has the keyboard, if one has. */
export function controlInUse(): Element | undefined {
  return document.activeElement?.matches(IN_USE) ? document.activeElement : undefined;
}

/**
 * Call it when work starts that will end by changing the view or the focus. The function that it gives says whether the
 * user has since stayed put: on the same page, typing nothing, and in no other field. Typing in `ownField` is allowed.
 */
export function watchUser(ownField?: Element | null): () => boolean {
  const moves = (): number => navigations + keystrokes - ((ownField && keystrokesIn.get(ownField)) ?? 0);
  const atStart = moves();
  const focused = document.activeElement;

  return () => moves() === atStart && [undefined, focused, ownField].includes(controlInUse());
}

let hasStayedOnPage = watchUser();

/** For a field that appears once its page has loaded, by when the user may be typing in another. */
export function focusOnArrival(field: HTMLElement | null | undefined): void {
  if (hasStayedOnPage() || document.activeElement === document.body) field?.focus();
}

/** For a form that may come back by itself, with its draft, while the user is in a field or going through the tabs. */
export function offerFocus(element: HTMLElement | null | undefined): void {
  if (!controlInUse() && !document.activeElement?.matches('[role="tab"]')) element?.focus();
}

addEventListener('input', countKeystroke, { capture: true });
reaction(
  () => [ui.openSession, ui.settingsTab, ui.automationTab].join(),
  () => {
    navigations++;
    hasStayedOnPage = watchUser();
  },
);
