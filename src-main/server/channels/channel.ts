import type { Language, Phrase } from '../../../resources/translations';
import type { Mode } from '../../../core/config/schema';

/** A message that a person addressed to Cairn. The service may deliver it more than once. */
export interface ChatMessage {
  id: string;
  chat: string;
  /** The id by which the config lists a user. */
  sender: string;
  /** Without the bot's mention. A kind of message that cannot be read has none. */
  text: string | undefined;
  topic?: Topic;
}

/** A thread within a chat, as the ids of messages in it that can be replied to, best first. */
export type Topic = string[];

/** The service will not take this message, however often it is sent. */
export class Undeliverable extends Error {
  constructor(
    detail: string,
    /** Whether a content audit refused it, so that other words may pass. */
    readonly isAudited: boolean,
  ) {
    super(detail);
  }
}

export interface ChannelListener {
  /** Returns at once, so that the channel can acknowledge the message. */
  receive(message: ChatMessage): void;
  /** For the daemon's owner: how the connection fares. */
  report(message: Phrase): void;
}

/** A connection to a chat service. It keeps itself connected until it is closed, and knows nothing of the engine. */
export interface Channel {
  /** The most UTF-16 units that `send` takes. */
  readonly maxLength: number;
  /** One attempt to show the text as it is, with nothing in it read as markup. Attempts with one `key` show once. */
  send(chat: string, text: string, key: string, topic?: Topic): Promise<void>;
  close(): void;
}

/** What the config allows a channel's chats. */
export interface Terms {
  allowedUsers: string[];
  /** As it is written. With none, each session has a scratch workspace. */
  folder: string | undefined;
  /** The mode in which a session starts, and the highest that a chat can choose. */
  mode: Mode;
  language: Language;
  /** Secrets that no message may hold. */
  keys: string[];
}

/** One channel as its chats see it. Both members are replaced when the config changes, so nobody keeps a copy. */
export interface Line {
  /** The channel's key in the config. */
  readonly name: string;
  channel: Channel | undefined;
  terms: Terms;
  report(message: Phrase): void;
}
