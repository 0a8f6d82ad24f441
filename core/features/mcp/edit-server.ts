import { createHmac, randomBytes } from 'node:crypto';
import {
  differences,
  isLayer,
  listOf,
  mergeList,
  valueAt,
  type Change,
  type Layer,
} from '../../config/changes';
import { editConfigFile } from '../../config/config-file';
import { userConfigPath } from '../../config/layers';
import { UserError } from '../../errors/user-error';
import { originOf } from '../../model/base-url';
import { checkedEntry, ownServers, parsePasted } from './add-servers';
import { namedArguments, secretsAmong } from './secrets';

/** Fields whose values are shown, less whatever in them looks secret. All other text is hidden, as a misspelt `env` must be. */
const SHOWN =
  /^(type|description|command|args|cwd|url|env_vars|env_http_headers|bearer_token_env_var|scopes|\w+_tools|\w+_timeout_\w+)$/;

/** Fields that are sent to a server's address. */
const SENT = ['headers', 'http_headers', 'env_http_headers', 'bearer_token_env_var', 'oauth'];

const MARK = /\[hidden [\da-f]{6}\]/g;

/** Keeps a short value from being guessed by its mark. */
const MARK_KEY = randomBytes(16);

export interface ServerEdit {
  name: string;
  /** The text that `readServer` gave, and what the user has made of it. */
  opened: string;
  edited: string;
  /** The user has agreed to send the server's keys and headers to its new origin. */
  carriesOver?: boolean;
}

/** One of the user's servers as JSON, with a mark in place of each value that may be secret. */
export async function readServer(home: string, name: string, keys: string[]): Promise<string> {
  const written = await ownServer(home, name);
  const fields = Object.keys(written).map((field) => [
    field,
    masker(written, field, keys).hide(written[field]),
  ]);
  return JSON.stringify(Object.fromEntries(fields), null, 2);
}

/** Writes what the user changed. A mark stands for its value only in the field that it came from. */
export async function editServer(home: string, edit: ServerEdit, keys: string[]): Promise<void> {
  const { name } = edit;
  const written = await ownServer(home, name);
  const [opened, edited] = [await parsePasted(edit.opened), await parsePasted(edit.edited)];
  checkedEntry(name, edited);

  const changes = differences(opened, edited).map((each): Change => {
    const { hide, reveal } = masker(written, each.keys[0] ?? '', keys);
    const value = Array.isArray(each.edited)
      ? mergeList(each, valueAt(written, each.keys), hide, reveal)
      : reveal(each.edited);
    return [['mcpServers', name, ...each.keys], value];
  });

  const [from, to] = [written, edited].map(({ url }) => originOf(String(url)) ?? '');
  const hasMoved = opened.url !== edited.url && from && from !== to;
  const keepsSecrets =
    String(edited.url).search(MARK) !== -1 ||
    SENT.some((field) => field in written && (field in edited || !(field in opened)));
  if (hasMoved && to && keepsSecrets && !edit.carriesOver)
    throw new UserError('mcp.edit.moved', { from, to });

  await editConfigFile(userConfigPath(home), changes);
}

async function ownServer(home: string, name: string): Promise<Layer> {
  const written = valueAt(await ownServers(home), [name]);
  if (written === undefined) throw new UserError('extensions.changed', { name });
  return isLayer(written) ? written : {};
}

type Mapper = (value: unknown) => unknown;

/** Puts marks in place of the secrets of one field, and back. */
function masker(server: Layer, field: string, keys: string[]): { hide: Mapper; reveal: Mapper } {
  const texts = [server[field]].flat().map(String);
  const inQuery = field === 'url' ? (texts[0]?.match(/(?<=[?&][^=&]*=)[^&#]+/g) ?? []) : [];
  const named = namedArguments(field === 'command' ? texts.flatMap((text) => text.split(/\s+/)) : texts);
  const secrets = [...secretsAmong(named), ...inQuery, ...keys].filter(Boolean);
  const pattern = new RegExp(
    secrets
      .toSorted((a, b) => b.length - a.length)
      .map((secret) => secret.replace(/[^\w\s]/g, '\\$&'))
      .join('|') || '(?!)',
    'g',
  );

  const values = new Map<string, unknown>();
  const markOf = (value: unknown): string => {
    const mark = `[hidden ${createHmac('sha256', MARK_KEY).update(String(value)).digest('hex').slice(0, 6)}]`;
    values.set(mark, value);
    return mark;
  };
  const valueOf = (mark: string): unknown => {
    if (!values.has(mark)) throw new UserError('mcp.edit.unknownHidden', { mark, field });
    return values.get(mark);
  };

  const hide = eachValue((value) => {
    if (SHOWN.test(field)) return typeof value === 'string' ? value.replace(pattern, markOf) : value;
    return typeof value === 'string' || /env|headers/i.test(field) ? markOf(value) : value;
  });
  const reveal = eachValue((value) =>
    typeof value === 'string' ? value.replace(MARK, (mark) => String(valueOf(mark))) : value,
  );

  hide(server[field]);
  return { hide, reveal };
}

function eachValue(change: Mapper): Mapper {
  return function walk(value: unknown): unknown {
    if (Array.isArray(value)) return listOf(value).map(walk);
    if (!isLayer(value)) return change(value);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, walk(item)]));
  };
}
