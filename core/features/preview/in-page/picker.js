// Loaded into a previewed page when the user wants to comment on it. While it is on, the page gets no clicks or keys.

const MAX_TEXT = 500;
const MAX_HTML = 1500;
const MAX_SIDE = 1200;
const MAX_DRAWN_ELEMENTS = 3000;
const PICTURE_MS = 3000;

const SWALLOWED = ['pointerdown', 'mousedown', 'mouseup', 'click', 'dblclick', 'auxclick', 'keyup'];

const outline = document.createElement('cairn-outline');
let picking;
let current;

export default function setPicking(isOn, tell) {
  picking?.abort();
  outline.remove();
  current = undefined;
  if (!isOn) return;

  picking = new AbortController();
  const { signal } = picking;
  const take = (type, handle) => {
    const listener = (event) => {
      // Tab must still lead out of the frame, and the other keys still scroll.
      if (event.key === 'Tab') return;
      event.stopImmediatePropagation();
      if (handle?.(event) !== false) event.preventDefault();
    };
    addEventListener(type, listener, { capture: true, signal });
  };

  for (const type of SWALLOWED) take(type);
  take('pointermove', ({ target }) => (current = target));
  // A disabled button gets no click, and a finger that scrolls gets no `pointerup`.
  take('pointerup', ({ target, button }) => button === 0 && pick(target, tell));
  take('keydown', ({ key }) => onKey(key, tell));

  const follow = () => {
    if (signal.aborted) return;
    drawOutline();
    requestAnimationFrame(follow);
  };
  document.documentElement.append(outline);
  follow();
}

function drawOutline() {
  const { left, top, width, height } = current?.getBoundingClientRect() ?? {};
  outline.style.cssText = current
    ? `all: initial; position: fixed; z-index: 2147483647; pointer-events: none; box-sizing: border-box;
      left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px;
      border: 2px solid #4557d6; border-radius: 3px; outline: 1px solid #fff; background: #4557d61a`
    : 'display: none';
}

function onKey(key, tell) {
  if (key === 'Escape') return tell({ type: 'cancelled' });
  if (key === 'Enter') return current && pick(current, tell);
  if (!key.startsWith('Arrow')) return false;

  const shown = [...document.body.querySelectorAll('*:not(svg *)')].filter((each) => {
    const { width, height } = each.getBoundingClientRect();
    return width > 0 && height > 0;
  });
  const index = shown.indexOf(current);
  const first = shown.find((each) => each.getBoundingClientRect().top >= 0) ?? shown[0];
  const moves = {
    ArrowDown: shown[index + 1],
    ArrowUp: shown[index - 1],
    ArrowLeft: shown.findLast((each) => each !== current && each.contains(current ?? null)),
    ArrowRight: shown.find((each) => each !== current && current?.contains(each)),
  };

  current = (index < 0 ? first : moves[key]) ?? current;
  current?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return (
    current && tell({ type: 'pointing', label: `<${current.localName}> ${textOf(current).slice(0, 80)}` })
  );
}

function pick(element, tell) {
  current = element;
  const selector = selectorOf(element);
  tell({
    type: 'picked',
    selector,
    text: textOf(element).slice(0, MAX_TEXT),
    html: htmlOf(element),
    viewport: `${innerWidth}×${innerHeight}`,
  });

  // The comment does without a picture that cannot be drawn.
  pictureOf(element).then(
    (picture) => picture && tell({ type: 'picture', selector, picture }),
    () => {},
  );
}

function textOf(element) {
  const text = element.innerText || element.getAttribute('aria-label') || element.getAttribute('alt') || '';
  return text.replace(/\s+/g, ' ').trim();
}

function htmlOf({ outerHTML }) {
  const html = outerHTML.replace(/(data:[^,"]*,)[^"]{40,}/g, '$1…').replace(/\s+/g, ' ');
  return html.length > MAX_HTML ? `${html.slice(0, MAX_HTML)}…` : html;
}

/** The shortest chain of ancestors that finds only this element. */
function selectorOf(element) {
  const steps = [];

  for (let each = element; each; each = each.parentElement) {
    const classes = [...each.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
    const name = CSS.escape(each.localName) + (each.id ? `#${CSS.escape(each.id)}` : classes.join(''));
    const siblings = [...(each.parentElement?.children ?? [])];
    const hasTwin = siblings.some((other) => other !== each && other.matches(name));

    steps.unshift(hasTwin ? `${name}:nth-child(${siblings.indexOf(each) + 1})` : name);
    if (document.querySelectorAll(steps.join(' > ')).length === 1) break;
  }
  return steps.join(' > ');
}

async function pictureOf(element) {
  const { width, height } = element.getBoundingClientRect();
  if (width < 1 || height < 1 || element.querySelectorAll('*').length > MAX_DRAWN_ELEMENTS) return undefined;

  const { domToPng } = await import(new URL('screenshot.js', import.meta.url));
  const picture = await domToPng(element, {
    scale: Math.min(2, MAX_SIDE / Math.max(width, height)),
    timeout: PICTURE_MS,
    filter: (node) => node !== outline,
    style: { margin: '0' },
  });
  return onBackground(picture, element);
}

/** Light text on a clear element would be lost without the colour that lies behind it. */
async function onBackground(picture, element) {
  const image = Object.assign(new Image(), { src: picture });
  await image.decode();

  const margin = 12;
  const canvas = Object.assign(document.createElement('canvas'), {
    width: image.width + 2 * margin,
    height: image.height + 2 * margin,
  });
  const colours = [];
  for (let each = element.parentElement; each; each = each.parentElement)
    colours.unshift(getComputedStyle(each).backgroundColor);

  const context = canvas.getContext('2d');
  for (const colour of ['#fff', ...colours]) {
    context.fillStyle = colour;
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  context.drawImage(image, margin, margin);
  return canvas.toDataURL('image/png');
}
