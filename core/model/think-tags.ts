import type { Delta } from './protocol';

const [OPEN, CLOSE] = ['<think>', '</think>'];

/** A closer on a line of its own, or ending one, as a chat template leaves it. */
const LONE_CLOSER = /(^|\n)<\/think>|<\/think>\n/;

/**
 * Separates reasoning that a model writes into its text between think tags. An opener counts only at
 * the very start, so an answer may still speak of the tags. Whatever could be half a tag is held back.
 */
export class ThinkTags {
  private state: 'start' | 'thinking' | 'after' | 'answer' = 'start';
  private held = '';
  /** The white space before anything else, kept apart so that it is not read again with each piece. */
  private blank = '';

  add(piece: string): Delta[] {
    const text = this.held + piece;
    this.held = '';

    switch (this.state) {
      case 'start':
        return this.start(text);
      case 'thinking':
        return this.think(text);
      case 'after':
        if (text.trim()) this.state = 'answer';
        return [{ type: 'text', text: text.trimStart() }];
      case 'answer':
        return [{ type: 'text', text }];
    }
  }

  flush(): Delta[] {
    return [{ type: this.state === 'thinking' ? 'reasoning' : 'text', text: this.blank + this.held }];
  }

  private start(text: string): Delta[] {
    const opening = text.trimStart();
    const blank = this.blank + text.slice(0, text.length - opening.length);
    this.blank = '';

    if (opening.startsWith(OPEN)) {
      this.state = 'thinking';
      return this.think(opening.slice(OPEN.length));
    }
    if (OPEN.startsWith(opening)) {
      [this.blank, this.held] = [blank, opening];
      return [];
    }
    this.state = 'answer';
    return [{ type: 'text', text: blank + opening }];
  }

  private think(text: string): Delta[] {
    const end = text.indexOf(CLOSE);
    if (end !== -1) {
      this.state = 'after';
      return [{ type: 'reasoning', text: text.slice(0, end) }, ...this.add(text.slice(end + CLOSE.length))];
    }

    const tail = text.slice(Math.max(0, text.lastIndexOf('<')));
    this.held = CLOSE.startsWith(tail) ? tail : '';
    return [{ type: 'reasoning', text: text.slice(0, text.length - this.held.length) }];
  }
}

/**
 * Splits a whole text into its reasoning and its answer. Some templates write the opener themselves,
 * so that only a closer arrives; `mayLackOpener` allows for that.
 */
export function splitThinking(raw: string, mayLackOpener: boolean): { reasoning: string; text: string } {
  const before = raw.slice(0, Math.max(0, raw.indexOf(CLOSE)));
  const isInCode = before.split('```').length % 2 === 0;
  const lacksOpener =
    mayLackOpener &&
    LONE_CLOSER.test(raw.slice(0, before.length + CLOSE.length + 1)) &&
    !before.includes(OPEN) &&
    !isInCode;

  const tags = new ThinkTags();
  const deltas = [...tags.add(lacksOpener ? OPEN + raw : raw), ...tags.flush()];
  const join = (type: Delta['type']): string =>
    deltas.map((delta) => (delta.type === type ? delta.text : '')).join('');
  return { reasoning: join('reasoning').trim(), text: join('text') };
}
