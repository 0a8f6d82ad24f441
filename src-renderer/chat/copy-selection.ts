/** What is drawn from a text, and holds that text. */
const DRAWN = '.maths[data-source], .diagram [data-source]';

/** A selection with maths or a diagram in it is copied with their source, since the drawn signs mean little as text. */
export function copyWithSources(event: ClipboardEvent): void {
  const selection = getSelection();
  if (!event.clipboardData || !selection || selection.isCollapsed || event.defaultPrevented) return;

  const range = selection.getRangeAt(0).cloneRange();
  const [first, last] = [range.startContainer, range.endContainer].map((node) =>
    (node instanceof Element ? node : node.parentElement)?.closest(DRAWN),
  );
  if (first) range.setStartBefore(first);
  if (last) range.setEndAfter(last);

  const copy = Object.assign(document.createElement('div'), { className: 'markdown markdown-copy' });
  copy.append(range.cloneContents());
  const drawn = copy.querySelectorAll<HTMLElement>(DRAWN);
  if (drawn.length === 0) return;

  for (const control of copy.querySelectorAll('.code-head, .reply-actions')) control.remove();
  for (const each of drawn) {
    const text = document.createElement(each.matches('img, .maths-displayed') ? 'pre' : 'span');
    each.replaceWith(Object.assign(text, { textContent: each.dataset.source }));
  }

  // Only what is laid out has line breaks.
  document.body.append(copy);
  event.clipboardData.setData('text/plain', copy.innerText);
  event.clipboardData.setData('text/html', copy.innerHTML);
  copy.remove();
  event.preventDefault();
}
