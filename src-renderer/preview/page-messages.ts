/** A picture of 1,200 pixels a side fits with room to spare. */
const MAX_PICTURE_LENGTH = 4_000_000;

type Read<Value> = (value: unknown) => Value;

const text =
  (length: number): Read<string> =>
  (value) =>
    typeof value === 'string' ? value.slice(0, length) : '';
const oneOf =
  <const Option extends string>(...options: Option[]): Read<Option | undefined> =>
  (value) =>
    options.find((option) => option === value);
const flag: Read<boolean> = (value) => value === true;
const path: Read<string> = (value) => `/${text(2000)(value).slice(1)}`;
const status: Read<number> = (value) => (Number.isInteger(value) ? Number(value) % 1000 : 0);
const png: Read<string> = (value) => {
  const isPng =
    typeof value === 'string' &&
    value.length < MAX_PICTURE_LENGTH &&
    value.startsWith('data:image/png;base64,iVBOR');
  return isPng ? value : '';
};

/** All that a page can tell the window, each field with its bound. */
const MESSAGES = {
  entered: {},
  shown: { path, note: oneOf('missing', 'refused', 'notKept', 'tooLarge', 'down', 'earlier', 'later') },
  moved: { path, replaces: flag },
  scrolled: { places: text(4000) },
  log: { level: oneOf('log', 'warn', 'error'), text: text(2000) },
  failed: { url: text(2000), status },
  blocked: { url: text(2000), directive: text(40) },
  link: { url: text(2000) },
  dialog: { text: text(500), asks: flag },
  pointing: { label: text(100) },
  picked: { selector: text(500), text: text(500), html: text(2000), viewport: text(12) },
  picture: { selector: text(500), picture: png },
  cancelled: {},
};

type Table = typeof MESSAGES;

export type MessageOf<Type extends keyof Table> = { type: Type } & {
  [Field in keyof Table[Type]]: Table[Type][Field] extends Read<infer Value> ? Value : never;
};
export type PageMessage = { [Type in keyof Table]: MessageOf<Type> }[keyof Table];

/** A page can send anything. This gives only known fields, of known types and sizes. */
export function readMessage(data: unknown): PageMessage | undefined {
  const given = Object(data) as Record<string, unknown>;
  const { type } = given;
  if (typeof type !== 'string' || !Object.hasOwn(MESSAGES, type)) return undefined;

  const fields = Object.entries<Read<unknown>>(MESSAGES[type as keyof Table]);
  return {
    type,
    ...Object.fromEntries(fields.map(([name, read]) => [name, read(given[name])])),
  } as PageMessage;
}

export function webAddress(given: string): URL | undefined {
  try {
    const url = new URL(given);
    return /^(https?|wss?|mailto):$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}
