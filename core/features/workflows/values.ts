import { UserError } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { isObject } from '../../model/json';
import { hideKeys } from '../../model/providers';
import { clip } from '../../workspace/bounded-text';
import type { PortType } from './format';
import { typeOf } from './ports';

/** JSON data, by port. */
export type Values = Record<string, unknown>;

/** Of all that one node gives. It is a line of the log, which is written and read in one piece. */
const MAX_MEGABYTES = 5;
export const MAX_VALUE_BYTES = MAX_MEGABYTES * MEGABYTE;

const MAX_SHOWN = 1000;

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? null);
}

/** For a person. */
export function shown(values: Values): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, clip(asText(value), MAX_SHOWN)]),
  );
}

/** The type to name in an error, if the value is not of the `wanted` one. */
export function misfit(value: unknown, wanted: PortType): string | undefined {
  if (value === undefined) return 'undefined';
  if (wanted === 'any' || typeOf(value) === wanted) return undefined;
  return value === null ? 'null' : typeOf(value);
}

export function tooLarge(): UserError {
  return new UserError('node.tooLarge', { megabytes: MAX_MEGABYTES });
}

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value ?? null));
}

/** Values as they may be logged and passed on: within the limit, and with no key in them. */
export function keepable(values: Values, keys: string[]): Values {
  const json = JSON.stringify(values);
  if (Buffer.byteLength(json) > MAX_VALUE_BYTES) throw tooLarge();

  const hasKey = keys.some((key) => json.includes(JSON.stringify(key).slice(1, -1)));
  return hasKey ? (mapText(values, (text) => hideKeys(text, keys)) as Values) : values;
}

/** Changes every text in the data, the keys of objects included. */
export function mapText(data: unknown, change: (text: string) => unknown): unknown {
  if (typeof data === 'string') return change(data);
  if (Array.isArray(data)) return data.map((each) => mapText(each, change));
  if (!isObject(data)) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, each]) => [asText(change(key)), mapText(each, change)]),
  );
}
