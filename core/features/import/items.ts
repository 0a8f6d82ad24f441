import { isObject, type JsonObject } from '../../model/json';
import type { GivenImage } from '../../session/images';
import type { FileDiff } from '../../workspace/file-diff';

/** What both agents' logs are read into. One writer makes a Cairn log of it. */

export interface Content {
  text: string;
  images: GivenImage[];
}

export type Part =
  | { type: 'text' | 'reasoning'; text: string }
  | { type: 'call'; id: string; name: string; input: JsonObject };

export type Happening =
  /** A command starts a turn only if a model answers it. A message that `steers` joins the running turn. */
  | ({ kind: 'message'; isCommand?: boolean; steers?: boolean } & Content)
  /** Parts with the same `reply` make one step. Without one, a step lasts until it has a result. */
  | { kind: 'part'; part: Part; model: string; reply?: string }
  | ({ kind: 'result'; id: string; isError: boolean; exitCode?: number; diff?: FileDiff } & Content)
  /** The summary is empty where only the vendor can read it. */
  | { kind: 'compaction'; summary: string }
  /** What the agent, and not the user, told the model. */
  | { kind: 'note'; text: string }
  | { kind: 'stop' };

/** `key` is the same in every reading of the session, so a later import can tell where an earlier one ended. */
export type Item = Happening & { key: string; time: number };

/** One session's file. `key` stays the same when the file is moved or compressed, and `stamp` changes with its content. */
export interface SessionFile {
  key: string;
  path: string;
  stamp: string;
  changedAt: number;
  /** Reads only the start. A subagent's log is no session, and neither is one in which nothing was said. */
  isSession(): Promise<boolean>;
  /** Reads the file once for its outline, and keeps none of its text. */
  open(signal: AbortSignal): Promise<Transcript>;
}

export interface Transcript {
  title?: string;
  folder?: string;
  startedAt?: number;
  damagedLines: number;
  /** Reads it again, as far as the outline went, and gives what still stands in the conversation. */
  items(): AsyncIterable<Item>;
}

/** Neither format is stable, so a field of an unexpected type counts as missing. */
export function textAt(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function objectAt(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** A message's content, which may be a text, one block or a list of them. */
export function blocksAt(value: unknown): JsonObject[] {
  return [value]
    .flat()
    .map((each) => (typeof each === 'string' ? { type: 'text', text: each } : objectAt(each)));
}

export function timeAt(value: unknown): number | undefined {
  const time = Date.parse(textAt(value));
  return time > 0 ? time : undefined;
}

/** The text and the images of some blocks, in either vendor's form. `clean` takes out what the user did not write. */
export function contentOf(value: unknown, clean = (text: string): string => text): Content {
  const texts: string[] = [];
  const images: GivenImage[] = [];

  for (const block of blocksAt(value)) {
    const inline = /^data:[\w/+.-]+;base64,/.exec(textAt(block.image_url))?.[0];
    const data = inline ? textAt(block.image_url).slice(inline.length) : textAt(objectAt(block.source).data);

    if (block.type === 'document') texts.push('[A document was attached here. It was not imported.]');
    else if (data) images.push({ name: `image-${images.length + 1}`, bytes: Buffer.from(data, 'base64') });
    else texts.push(clean(textAt(block.text)));
  }
  return { text: texts.filter((text) => text.trim()).join('\n\n'), images };
}

/** Whether the conversation went on. Even `/exit` is recorded. */
export function isNews(happening: Happening): boolean {
  return happening.kind !== 'stop' && !(happening.kind === 'message' && happening.isCommand);
}

export function isEmpty({ text, images }: Content): boolean {
  return text === '' && images.length === 0;
}
