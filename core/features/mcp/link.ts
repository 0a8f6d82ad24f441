import type { StringKey, Values } from '../../../resources/translations';
import { MEGABYTE } from '../../files/text-file';

/** A message is parsed in one go, which blocks the process. A screenshot is a few megabytes. */
export const MAX_MESSAGE_MEGABYTES = 16;
export const MAX_MESSAGE_BYTES = MAX_MESSAGE_MEGABYTES * MEGABYTE;

/** What a transport knows about its end, and the SDK would reduce to "connection closed". */
export interface Link {
  /** Says why the connection is over. The first reason stands. */
  fail(key: StringKey, values?: Values): void;
  /** Takes what a program prints that is no message. */
  printed(text: string): void;
}
