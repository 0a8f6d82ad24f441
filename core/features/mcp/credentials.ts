import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { SecretStore } from '../../config/secret-store';
import { jsonDigest } from '../../files/digest';
import { withPathLock } from '../../files/path-lock';
import { parseJson } from '../../model/json';

const VERSION = 1;

export interface Saved {
  /** What the server last asked for when it refused us, which the next sign-in follows. */
  challenge?: { scope?: string; resourceMetadataUrl?: string };
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

const savedSchema = z.object({
  version: z.literal(VERSION),
  challenge: z.object({ scope: z.string(), resourceMetadataUrl: z.url() }).partial().optional(),
  client: z.looseObject({ client_id: z.string() }).optional(),
  tokens: z.looseObject({ access_token: z.string(), token_type: z.string() }).optional(),
});

/** A sign-in. It is kept under the server's address, so a name that is pointed elsewhere takes no token along. */
export class Credentials {
  /** Every secret that has passed through here, to keep out of what is shown. */
  readonly secrets = new Set<string>();

  private readonly id: string;

  constructor(
    private readonly services: { home: string; secrets: SecretStore },
    url: string,
  ) {
    this.id = `mcp:${jsonDigest(url)}`;
  }

  /** One that cannot be read is no sign-in, and the next replaces it. */
  async read(): Promise<Saved> {
    const text = await this.services.secrets.get(this.id);
    return this.noted(savedSchema.safeParse(parseJson(text ?? '')).data ?? {});
  }

  /** A refresh token may be good only once, so no other session or process changes them meanwhile. */
  update(change: (saved: Saved) => Promise<Saved | undefined> | Saved | undefined): Promise<void> {
    const { home, secrets } = this.services;

    return withPathLock(home, this.id, async () => {
      const saved = await this.read();
      const changed = await change(saved);
      if (changed !== saved)
        await secrets.set(this.id, changed && JSON.stringify({ version: VERSION, ...this.noted(changed) }));
    });
  }

  private noted(saved: Saved): Saved {
    const { tokens, client } = saved;
    for (const secret of [
      tokens?.access_token,
      tokens?.refresh_token,
      tokens?.id_token,
      client?.client_secret,
    ])
      if (secret) this.secrets.add(secret);
    return saved;
  }
}
