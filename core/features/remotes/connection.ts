import { z } from 'zod';
import type { StringKey, Values } from '../../../resources/translations';
import { variable, type Environment } from '../../config/home';
import { errorText, UserError } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { parseJson } from '../../model/json';
import { cleanKey, hideKeys } from '../../model/providers';
import { clip, oneLine } from '../../workspace/bounded-text';
import { withDeadline } from '../../workspace/deadline';
import type { Remote } from './remote';

/** For one answer or one event. A long report is a twentieth of this, and parsing it blocks the process. */
export const MAX_MEGABYTES = 4;

const TIMEOUT_MS = 30_000;
const MAX_DETAIL = 500;

/** Shannon's errors, and a Cairn daemon's. */
const errorSchema = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]),
});

/** A request that failed. One that `mayPass` is worth another try. */
export class RemoteError extends UserError {
  constructor(
    key: StringKey,
    values: Values,
    readonly mayPass = false,
    readonly status?: number,
  ) {
    super(key, values, mayPass ? 'retry' : 'settings');
  }
}

interface Options {
  /** Makes it a POST. */
  body?: object;
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** The only holder of a remote's key. Every address is the configured one plus a path, and no redirect is followed. */
export class Connection {
  private readonly key: string;

  constructor(
    readonly remote: Remote,
    private readonly services: { env: Environment; fetch: typeof fetch },
  ) {
    const { name, apiKeyEnv } = remote;
    this.key = cleanKey((apiKeyEnv && variable(services.env, apiKeyEnv)) ?? '');

    if (apiKeyEnv && !/^[!-~]+$/.test(this.key))
      throw new UserError(
        this.key ? 'remote.badKey' : 'remote.noKey',
        { name, variable: apiKeyEnv },
        'settings',
      );
  }

  /** One request with a JSON answer, bounded in time and size. */
  json<T>(
    path: string,
    schema: z.ZodType<T>,
    { body, signal, timeoutMs = TIMEOUT_MS }: Options = {},
  ): Promise<T> {
    const { name, url, kind } = this.remote;
    const late = (): Error => new RemoteError('remote.silent', { name, seconds: timeoutMs / 1000 }, true);

    return withDeadline(timeoutMs, late, signal, async (limited) => {
      const response = await this.open(path, { accept: 'application/json' }, limited, body);
      const answer = schema.safeParse(parseJson(await this.read(response)));
      if (answer.success) return answer.data;
      throw new RemoteError('remote.notUnderstood', { name, url, kind });
    });
  }

  /** Gives a response that succeeded, with its body unread. */
  async open(
    path: string,
    headers: Record<string, string>,
    signal: AbortSignal,
    body?: object,
  ): Promise<Response> {
    const { name, url } = this.remote;
    const { fetch } = this.services;

    const response = await fetch(url + path, {
      method: body ? 'POST' : 'GET',
      headers: { ...headers, ...this.credentials(), ...(body && { 'content-type': 'application/json' }) },
      body: body && JSON.stringify(body),
      redirect: 'manual',
      signal,
    }).catch((error: unknown) => this.lost(error));
    if (response.ok) return response;

    const { status } = response;
    const text = await this.read(response).catch(() => '');
    if (status < 400) throw new RemoteError('remote.redirected', { name });
    if (status === 401) throw new RemoteError('remote.keyRefused', { name });

    const detail = this.quote(errorSchema.safeParse(parseJson(text)).data?.error ?? text);
    const mayPass = status >= 500 || status === 408 || status === 429;
    throw new RemoteError('remote.httpStatus', { name, status, detail }, mayPass, status);
  }

  /** The remote's own words, fit for an error. Servers do repeat the key that they were sent. */
  quote(text: string): string {
    return clip(oneLine(this.hide(text)), MAX_DETAIL);
  }

  hide(text: string): string {
    return hideKeys(text, this.key ? [this.key] : []);
  }

  private credentials(): Record<string, string> {
    if (!this.key) return {};
    return this.remote.kind === 'shannon'
      ? { 'x-api-key': this.key }
      : { authorization: `Bearer ${this.key}` };
  }

  private async read({ body }: Response): Promise<string> {
    const chunks: Uint8Array[] = [];
    let size = 0;

    try {
      for await (const chunk of body ?? []) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > MAX_MEGABYTES * MEGABYTE) break;
      }
    } catch (error) {
      this.lost(error);
    }

    if (size <= MAX_MEGABYTES * MEGABYTE) return Buffer.concat(chunks).toString();
    throw new RemoteError('remote.tooLarge', { name: this.remote.name, limit: MAX_MEGABYTES });
  }

  /** Node says only "fetch failed", and keeps the reason in the cause. */
  private lost(error: unknown): never {
    const { name, url } = this.remote;
    const cause = (error instanceof Error && error.cause) || error;
    const detail = this.quote(errorText(cause instanceof AggregateError ? cause.errors[0] : cause));
    throw new RemoteError('remote.unreachable', { name, url, detail }, true);
  }
}
