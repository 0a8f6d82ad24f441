import type { JsonObject } from '../../model/json';
import { contentOf, objectAt, textAt } from './items';

interface Queued {
  content: unknown;
  text: string;
  /** Whether the message has a record of its own too. */
  isRecorded: boolean;
}

/**
 * What the user types during a turn goes through a queue. Some versions of Claude Code record only the queue's
 * operations, so this replays them to find the messages that the model was given.
 */
export class MessageQueue {
  /** The messages that have no other record, by the line of the reply that follows them. */
  readonly before = new Map<number, unknown[]>();

  private waiting: Queued[] = [];
  private taken: Queued[] = [];

  add(record: JsonObject, line: number): void {
    const attachment = objectAt(record.attachment);

    if (record.type === 'queue-operation') this.operate(record);
    else if (attachment.type === 'queued_command') this.noteRecorded(attachment.prompt, true);
    else if (record.type === 'user' && this.taken.length > 0)
      this.noteRecorded(objectAt(record.message).content, false);
    else if (record.type === 'assistant') {
      const only = this.taken.splice(0).flatMap(({ content, isRecorded }) => (isRecorded ? [] : [content]));
      if (only.length > 0) this.before.set(line, only);
    }
  }

  private operate({ operation, content, reason }: JsonObject): void {
    const { text } = contentOf(content);
    const index = Math.max(
      this.waiting.findIndex((each) => each.text === text),
      text ? -1 : 0,
    );

    if (operation === 'enqueue') this.waiting.push({ content, text, isRecorded: false });
    // It starts the next turn, as an ordinary message.
    else if (operation === 'dequeue') this.waiting.shift();
    // The user took these back to edit them.
    else if (operation === 'popAll') this.waiting = [];
    else if (operation === 'popOne') this.waiting.pop();
    else if (operation === 'remove') {
      const [removed = { content, text, isRecorded: false }] = index < 0 ? [] : this.waiting.splice(index, 1);
      if (/^(absorbed|$)/.test(textAt(reason))) this.taken.push(removed);
    }
  }

  /** An attachment comes before or after its `remove`, and has pasted text where the queue has a placeholder. */
  private noteRecorded(content: unknown, isAttachment: boolean): void {
    const { text } = contentOf(content);
    const open = [...this.taken, ...this.waiting].filter(({ isRecorded }) => !isRecorded);
    const found = open.find((each) => each.text === text) ?? (isAttachment ? open[0] : undefined);
    if (found) found.isRecorded = true;
  }
}
