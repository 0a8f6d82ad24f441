import { LEAVE_END } from '../controls/use-follow';
import type { Target } from './search-state';

/** The parts of a row that hold what was said, without its buttons or reasoning. */
const SAID = '.user-message p, .reply > .markdown';

/** Scrolls to a message once its page has come, and marks the words in the chat, until the returned function is called. */
export function showTarget({ item, nth, words }: Target): () => void {
  const chat = document.querySelector('.chat');
  if (!chat) return () => {};

  const pattern = new RegExp(
    words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|'),
    'giu',
  );
  let hasScrolled = false;
  let frame = 0;

  const show = (): void => {
    const message = messageBefore(chat.querySelector(`[data-item="${CSS.escape(item)}"]`));
    if (!message || chat.querySelector('.chat-items > .placeholder-late')) return;

    // The match can be in Markdown that is not shown, such as a link's address.
    const ranges = rangesIn(message, pattern);
    const current = ranges[nth] ?? ranges.at(-1);
    CSS.highlights.set('found', new Highlight(...ranges));
    CSS.highlights.set('current', new Highlight(...(current ? [current] : [])));
    if (hasScrolled) return;

    hasScrolled = true;
    chat.dispatchEvent(new Event(LEAVE_END));
    const start = current?.startContainer;
    (start instanceof Element ? start : (start?.parentElement ?? message)).scrollIntoView({
      block: 'center',
      inline: 'nearest',
    });
    if (current && start instanceof Text) centre(current, chat);
  };

  // Colouring a code block replaces its text nodes, and the marks go with them.
  const observer = new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(show);
  });
  observer.observe(chat, { childList: true, subtree: true });
  show();

  return () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
    for (const name of ['found', 'current']) CSS.highlights.delete(name);
  };
}

/** A message is followed by a mark that has its id. */
function messageBefore(mark: Element | null): Element | undefined {
  for (
    let row = mark?.previousElementSibling;
    row && !row.matches('[data-item]');
    row = row.previousElementSibling
  ) {
    const said = row.querySelector(SAID);
    if (said) return said;
  }
  return undefined;
}

/** A match may run across elements, as it does in coloured code. One in what is drawn from a source marks all of it. */
function rangesIn(element: Element, pattern: RegExp): Range[] {
  const pieces: { node: Node; start: number }[] = [];
  let text = '';

  const read = (node: Node): void => {
    const own = node instanceof HTMLElement ? node.dataset.source : node.nodeValue;
    if (typeof own === 'string') {
      pieces.push({ node, start: text.length });
      text += own;
    } else if (!(node instanceof Element && node.matches('.code-head'))) node.childNodes.forEach(read);
  };
  read(element);

  let at = 0;
  const pointOf = (place: number, isEnd: boolean): [Node, number] => {
    while ((pieces[at + 1]?.start ?? Infinity) <= (isEnd ? place - 1 : place)) at++;
    const { node = element, start = 0 } = pieces[at] ?? {};
    if (node instanceof Text) return [node, place - start];
    return [node, isEnd ? node.childNodes.length : 0];
  };

  return [...text.matchAll(pattern)].map(({ index, 0: match }) => {
    const range = new Range();
    range.setStart(...pointOf(index, false));
    range.setEnd(...pointOf(index + match.length, true));
    return range;
  });
}

/** A paragraph can be taller than the window, and a long message scrolls by itself. */
function centre(range: Range, chat: Element): void {
  for (let box = range.startContainer.parentElement; box && chat.contains(box); box = box.parentElement) {
    const { top, height } = box.getBoundingClientRect();
    if (box.scrollHeight > box.clientHeight)
      box.scrollTop += range.getBoundingClientRect().top - top - height / 2;
  }
}
