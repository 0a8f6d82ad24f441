import { setImmediate as breathe } from 'node:timers/promises';
import { Parser } from 'htmlparser2';
import { ToolError } from '../../tools/tool';

/** The parser gets this much at a time, which is also the longest run of text that it then gives. */
const CHUNK = 8192;

/** Each tag costs the parser as much as its depth. Browsers stop nesting at 512. */
const MAX_DEPTH = 2000;

/** Elements below this depth are left out, and their text is kept. */
const MAX_KEPT_DEPTH = 40;
const MAX_ATTRIBUTE = 2000;

/** A main part with less text than this is a shell, and the content is elsewhere. */
const MIN_MAIN_TEXT = 200;

const words = (list: string): Set<string> => new Set(list.split(' '));
const UNREAD = words('script style template svg canvas iframe object select textarea dialog nav title');
const AROUND_CONTENT = words('navigation banner contentinfo search dialog');
const KEPT = words(
  'a blockquote br b strong i em code pre h1 h2 h3 h4 h5 h6 hr img ol ul li p table tr td th caption del',
);
const BLOCKS = words(
  'div section article main header footer aside figure figcaption details summary dl dt dd form fieldset address center',
);

export type Token =
  | { kind: 'open'; name: string; attributes: Record<string, string> }
  | { kind: 'close'; name: string }
  | { kind: 'text'; text: string }
  /** The edge of a `div` or its like. As it is no element, wrappers use up none of the depth. */
  | { kind: 'break'; isEnd: boolean };

export interface PageContent {
  title: string;
  /** Balanced, shallow, and with absolute links. */
  tokens: Token[];
}

interface OpenElement {
  /** The name that it is kept under, if it is. */
  kept?: string;
  isSkipped: boolean;
  isInMain: boolean;
  depth: number;
}

/** What a reader would see of a page: its main part where it marks one. It never holds the process for long. */
export async function pageContent(html: string, url: string, signal: AbortSignal): Promise<PageContent> {
  const whole: Token[] = [];
  const main: Token[] = [];
  const root: OpenElement = { isSkipped: false, isInMain: false, depth: 0 };
  const open: OpenElement[] = [];
  let base: string | undefined;
  let title: string | undefined;
  let isInTitle = false;
  let mainText = 0;

  const add = (token: Token, { isInMain }: OpenElement): void => {
    whole.push(token);
    if (isInMain) main.push(token);
  };

  const parser = new Parser({
    onopentag(name, attributes) {
      if (open.length >= MAX_DEPTH)
        throw new ToolError(`The page nests more than ${MAX_DEPTH} levels deep. Read its source with http.`);
      const parent = open.at(-1) ?? root;
      if (name === 'base') base ??= absolute(attributes.href, url);
      isInTitle = name === 'title' && title === undefined && !parent.isSkipped;

      const isSkipped = parent.isSkipped || isUnread(name, attributes);
      const kept = isSkipped || parent.depth >= MAX_KEPT_DEPTH || !KEPT.has(name) ? undefined : name;
      const isInMain = parent.isInMain || name === 'main' || attributes.role === 'main';
      const element = { kept, isSkipped, isInMain, depth: parent.depth + (kept ? 1 : 0) };
      open.push(element);
      if (kept) add({ kind: 'open', name: kept, attributes: useful(attributes, base ?? url) }, element);
      else if (!isSkipped && BLOCKS.has(name)) add({ kind: 'break', isEnd: false }, element);
    },

    ontext(text) {
      const element = open.at(-1) ?? root;
      if (isInTitle) title = ((title ?? '') + text).slice(0, MAX_ATTRIBUTE);
      if (element.isSkipped) return;

      add({ kind: 'text', text }, element);
      if (element.isInMain) mainText += text.trim().length;
    },

    onclosetag(name) {
      const element = open.pop() ?? root;
      isInTitle = false;
      if (element.kept) add({ kind: 'close', name: element.kept }, element);
      else if (!element.isSkipped && BLOCKS.has(name)) add({ kind: 'break', isEnd: true }, element);
    },
  });

  for (let start = 0; start < html.length;) {
    // A run of text ends with its chunk, and must not end within a word.
    const most = html.slice(start, start + CHUNK);
    const chunk = most.slice(0, most.lastIndexOf(' ') + 1) || most;
    parser.write(chunk);
    start += chunk.length;
    await breathe(undefined, { signal });
  }
  parser.end();
  return {
    title: (title ?? '').replace(/\s+/g, ' ').trim(),
    tokens: mainText >= MIN_MAIN_TEXT ? main : whole,
  };
}

function isUnread(name: string, attributes: Record<string, string>): boolean {
  const { role = '', style = '', hidden } = attributes;
  const isHidden =
    (hidden !== undefined && hidden !== 'until-found') ||
    attributes['aria-hidden'] === 'true' ||
    /display: ?none|visibility: ?hidden/i.test(style);

  // A page often hides its whole body until a script has run.
  return UNREAD.has(name) || AROUND_CONTENT.has(role) || (isHidden && name !== 'body' && name !== 'html');
}

function useful(attributes: Record<string, string>, base: string): Record<string, string> {
  const { href, src, alt, start, colspan } = attributes;
  const language = /\blang(?:uage)?-([\w+#-]+)/.exec(attributes.class ?? '')?.[1];
  const all = { href: absolute(href, base), src: absolute(src, base), alt, start, colspan, lang: language };

  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) =>
      value && value.length <= MAX_ATTRIBUTE ? [[name, value]] : [],
    ),
  );
}

function absolute(link: string | undefined, base: string): string | undefined {
  if (!link || link.length > MAX_ATTRIBUTE || !URL.canParse(link, base)) return undefined;

  const { href, protocol } = new URL(link, base);
  return /^(https?|mailto):$/.test(protocol) ? href : undefined;
}
