import type { Delta } from './protocol';

interface Tags {
  open: string;
  close: string;
  /** Its template may write the opener itself, so that only the closer arrives. */
  mayLackOpener?: boolean;
}

/** What each family puts around its reasoning, from its chat template. */
const THINKING: Tags[] = [
  { open: '<think>', close: '</think>', mayLackOpener: true },
  ...['thinking', 'thought', 'reasoning'].map((name) => ({ open: `<${name}>`, close: `</${name}>` })),
  // MiniMax M3, Seed, Mistral and Kimi VL.
  { open: '<mm:think>', close: '</mm:think>', mayLackOpener: true },
  { open: '<seed:think>', close: '</seed:think>' },
  { open: '[THINK]', close: '[/THINK]' },
  { open: '◁think▷', close: '◁/think▷' },
  // Gemma 4, gpt-oss, Command and Kimi K3.
  { open: '<|channel>thought', close: '<channel|>' },
  { open: '<|channel|>analysis<|message|>', close: '<|end|>' },
  { open: '<|START_THINKING|>', close: '<|END_THINKING|>', mayLackOpener: true },
  { open: '<|open|>think<|sep|>', close: '<|close|>think<|sep|>', mayLackOpener: true },
];

/** The last three also wrap their answer. */
const ANSWERING: Tags[] = [
  { open: '<|start|>assistant<|channel|>final<|message|>', close: '<|return|>' },
  { open: '<|channel|>final<|message|>', close: '<|return|>' },
  { open: '<|START_RESPONSE|>', close: '<|END_RESPONSE|>' },
  { open: '<|START_TEXT|>', close: '<|END_TEXT|>' },
  { open: '<|open|>response<|sep|>', close: '<|close|>response<|sep|>' },
];

/**
 * Separates reasoning that a model writes into its text between think tags. An opener counts only at
 * the very start, so an answer may still speak of the tags. Whatever could be half a tag is held back.
 */
export class ThinkTags {
  private state: 'start' | 'thinking' | 'after' | 'wrapped' | 'answer' = 'start';
  private closer = '';
  private held = '';
  /** The white space before anything else, kept apart so that it is not read again with each piece. */
  private blank = '';

  add(piece: string): Delta[] {
    const text = this.held + piece;
    this.held = '';

    switch (this.state) {
      case 'start':
        return this.open(text, [...THINKING, ...ANSWERING]);
      case 'after':
        return this.open(text.trimStart(), ANSWERING);
      case 'thinking':
        return this.readToCloser(text, 'reasoning', 'after');
      case 'wrapped':
        return this.readToCloser(text, 'text', 'answer');
      case 'answer':
        return [{ type: 'text', text }];
    }
  }

  flush(): Delta[] {
    return [{ type: this.state === 'thinking' ? 'reasoning' : 'text', text: this.blank + this.held }];
  }

  private open(text: string, candidates: Tags[]): Delta[] {
    const opening = text.trimStart();
    const blank = this.blank + text.slice(0, text.length - opening.length);
    const tags = candidates.find(({ open }) => opening.startsWith(open));
    this.blank = '';

    if (tags) {
      this.state = THINKING.includes(tags) ? 'thinking' : 'wrapped';
      this.closer = tags.close;
      return this.add(opening.slice(tags.open.length));
    }
    if (candidates.some(({ open }) => open.startsWith(opening))) {
      [this.blank, this.held] = [blank, opening];
      return [];
    }
    this.state = 'answer';
    return [{ type: 'text', text: blank + opening }];
  }

  private readToCloser(text: string, type: Delta['type'], next: 'after' | 'answer'): Delta[] {
    const { closer } = this;
    const end = text.indexOf(closer);
    if (end !== -1) {
      this.state = next;
      return [{ type, text: text.slice(0, end) }, ...this.add(text.slice(end + closer.length))];
    }

    let length = closer.length - 1;
    while (!text.endsWith(closer.slice(0, length))) length--;
    this.held = closer.slice(0, length);
    return [{ type, text: text.slice(0, text.length - length) }];
  }
}

/** Splits a whole text into its reasoning and its answer. `mayLackOpener` allows for a closer that comes alone. */
export function splitThinking(raw: string, mayLackOpener: boolean): { reasoning: string; text: string } {
  const isOpened = THINKING.some(({ open }) => raw.trimStart().startsWith(open));
  const lacking = mayLackOpener && !isOpened ? THINKING.find((each) => closesAlone(raw, each)) : undefined;

  const tags = new ThinkTags();
  const deltas = [...tags.add((lacking?.open ?? '') + raw), ...tags.flush()];
  const join = (type: Delta['type']): string =>
    deltas.map((delta) => (delta.type === type ? delta.text : '')).join('');
  return { reasoning: join('reasoning').trim(), text: join('text') };
}

/** A template leaves its closer at a line's start or end, or against the last word. A sentence about it does not. */
function closesAlone(raw: string, { open, close, mayLackOpener }: Tags): boolean {
  const end = mayLackOpener ? raw.indexOf(close) : -1;
  if (end === -1) return false;

  const before = raw.slice(0, end);
  const lastLine = before.slice(before.lastIndexOf('\n') + 1);
  const isInCode = before.split('```').length % 2 === 0 || lastLine.split('`').length % 2 === 0;
  const isMentioned = /[ "'“‘(*]/.test(lastLine.slice(-1)) && raw[end + close.length] !== '\n';
  return !isInCode && !isMentioned && !before.includes(open);
}
