import { join } from 'node:path';
import { errorCode, errorText, UserError } from '../../errors/user-error';
import { replaceFile } from '../../files/replace-file';
import { MEGABYTE } from '../../files/text-file';
import { isObject, parseJson } from '../../model/json';
import { withoutCredentials } from './git-source';

const TIMEOUT_SECONDS = 60;
const MAX_MEGABYTES = 16;

/** The address of a marketplace's list alone, which has no plugins' files around it. */
export function isListAddress(from: string | undefined): boolean {
  return /^https?:\/\/[^/?#]+\/[^?#]*\.json$/i.test(from ?? '');
}

/** Puts the list into `folder`, where a repository would have it. The request carries no login. */
export async function downloadList(address: string, folder: string, send: typeof fetch): Promise<string> {
  const source = withoutCredentials(address);
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const refusal = (detail: string): UserError =>
    new UserError('market.notDownloaded', { source, detail }, 'settings');
  const fail = (error: unknown): never => {
    const cause = (error instanceof Error && error.cause) || error;
    throw refusal(errorText(errorCode(cause) ?? cause));
  };

  const response = await send(source, { signal, credentials: 'omit' }).catch(fail);
  const { readBody } = await import('../../model/exchange');
  const text = await readBody(response, signal, MAX_MEGABYTES * MEGABYTE).catch(fail);
  if (!response.ok) throw refusal(`HTTP ${response.status}`);
  if (text.length >= MAX_MEGABYTES * MEGABYTE) throw refusal(`> ${MAX_MEGABYTES} MB`);
  if (!isObject(parseJson(text))) throw refusal(response.headers.get('content-type') ?? '');

  await replaceFile(join(folder, '.cairn-plugin', 'marketplace.json'), text);
  return folder;
}
