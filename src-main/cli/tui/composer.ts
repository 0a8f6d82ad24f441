import { setTimeout as delay } from 'node:timers/promises';
import type { SlashEntry } from '../../../core/view-models/slash/slash';
import { draftOf, edited, EMPTY, inserted, textOf, type Draft } from './draft';
import { InputHistory } from './input-history';
import type { Input } from './keyboard';
import { asksToLeave, completionsOf, type Completion } from './slash-menu';

/** A question waits for this long a pause in the typing, so that the rest of a message is not taken as its answer. */
const PAUSE_MS = 1000;

/** The engine takes no longer answer to a question, nor message with a denial. */
const MAX_ANSWER = 10_000;

export interface ComposerHost {
  commands(): SlashEntry[];
  submit(text: string): void;
  /** Enter, with nothing written. */
  goOn(): void;
  /** Up, with nothing written. Says whether there was a queued message to take back. */
  takeBack(): boolean;
  /** Says whether there was a turn to stop. */
  stop(): boolean;
  leave(): void;
  changed(): void;
}

interface Asked {
  question: string;
  hint: string | undefined;
  isSecret: boolean;
  draft: Draft;
  settle(answer: string | undefined): void;
}

/** What each key does: to the message being written or, while there is a question, to its answer. */
export class Composer {
  readonly history = new InputHistory();
  draft = EMPTY;
  asked: Asked | undefined;
  /** The place in the menu. */
  chosen = 0;
  private isMenuClosed = false;
  private typedAt = 0;

  constructor(private readonly host: ComposerHost) {}

  get menu(): Completion[] {
    if (this.asked || this.isMenuClosed || this.history.isBrowsing) return [];
    return this.draft.before.startsWith('/') ? completionsOf(textOf(this.draft), this.host.commands()) : [];
  }

  get isAnswerTooLong(): boolean {
    return textOf(this.asked?.draft ?? EMPTY).length > MAX_ANSWER;
  }

  /** Gives `undefined` if the question is withdrawn or dismissed. The caller asks one at a time. */
  async ask(
    question: string,
    hint?: string,
    signal?: AbortSignal,
    isSecret = false,
  ): Promise<string | undefined> {
    while (textOf(this.draft) && performance.now() - this.typedAt < PAUSE_MS) await delay(PAUSE_MS / 10);
    if (signal?.aborted) return undefined;

    return new Promise((resolve) => {
      const withdraw = (): void => settle(undefined);
      const settle = (answer: string | undefined): void => {
        signal?.removeEventListener('abort', withdraw);
        this.asked = undefined;
        this.host.changed();
        resolve(answer);
      };

      signal?.addEventListener('abort', withdraw);
      this.asked = { question, hint, isSecret, draft: EMPTY, settle };
      this.host.changed();
    });
  }

  /** Hands back a message that was not sent, ahead of whatever has been written since. */
  restore(text: string): void {
    this.draft = draftOf([text, textOf(this.draft)].filter(Boolean).join('\n'));
    this.isMenuClosed = true;
    this.host.changed();
  }

  take(input: Input): void {
    const key = 'key' in input ? input.key : '';
    const edit = (draft: Draft): Draft => {
      if (key === 'ctrl+c') return EMPTY;
      return 'text' in input ? inserted(draft, input.text) : edited(draft, key);
    };
    const { asked } = this;
    const isEmpty = textOf(asked?.draft ?? this.draft) === '';

    if (isEmpty && (key === 'ctrl+c' || key === 'ctrl+d')) this.host.leave();
    else if (asked) this.answer(asked, key, edit);
    else if (!this.actInMenu(key) && !this.act(key)) this.write(edit(this.draft));
    this.host.changed();
  }

  private answer(asked: Asked, key: string, edit: (draft: Draft) => Draft): void {
    if (key === 'escape' && !this.host.stop()) asked.settle(undefined);
    else if (key === 'return' && !this.isAnswerTooLong) asked.settle(textOf(asked.draft).trim());
    else if (key !== 'up' && key !== 'down') asked.draft = edit(asked.draft);
  }

  private write(draft: Draft): void {
    if (textOf(draft) !== textOf(this.draft)) {
      this.history.leave();
      this.chosen = 0;
      this.isMenuClosed = false;
    }
    this.draft = draft;
    this.typedAt = performance.now();
  }

  private actInMenu(key: string): boolean {
    const { menu } = this;
    const completion = menu[this.chosen] ?? menu[0];
    if (!completion) return false;

    if (key === 'up' || key === 'down')
      this.chosen = (this.chosen + (key === 'up' ? menu.length - 1 : 1)) % menu.length;
    else if (key === 'escape') this.isMenuClosed = true;
    else if (key === 'return' && completion.isWhole) this.send(completion.text.trim());
    else if (key === 'return' || key === 'tab') this.write(draftOf(completion.text));
    else return false;
    return true;
  }

  private act(key: string): boolean {
    const { before, after } = this.draft;
    const text = before + after;
    const { isBrowsing } = this.history;

    if (key === 'escape') this.host.stop();
    else if (key === 'return' && before.endsWith('\\'))
      this.write({ before: `${before.slice(0, -1)}\n`, after });
    else if (key === 'return' && text.trim() === '') this.host.goOn();
    else if (key === 'return') this.send(text);
    else if (key === 'up' && text === '' && this.host.takeBack()) return true;
    else if (key === 'up' && (!before.includes('\n') || (isBrowsing && after === '')))
      this.draft = draftOf(this.history.step(1, text));
    else if (key === 'down' && !after.includes('\n')) this.draft = draftOf(this.history.step(-1, text));
    else return false;
    return true;
  }

  private send(text: string): void {
    this.write(EMPTY);
    if (asksToLeave(text, this.host.commands())) return this.host.leave();

    this.history.add(text);
    this.host.submit(text);
  }
}
