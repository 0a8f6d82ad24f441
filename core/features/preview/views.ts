import { relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../errors/user-error';
import { isInside, realLocation } from '../../files/real-path';
import { command, type View } from '../../mirror/protocol';
import { isLoopback } from '../../permissions/network';
import { parseUrl } from '../../sandbox/destination';
import type { PreviewServices } from './previews';
import type { Sites } from './sites';

const siteKey = z.object({
  id: z.string(),
  address: z.union([
    z.object({ url: z.string() }),
    z.object({ path: z.string(), turn: z.int().min(1).optional() }),
  ]),
  viewer: z.object({
    // It goes into a header.
    origin: z.string().regex(/^(file:\/\/|https?:\/\/[\w.:[\]-]+)$/),
    isRelayed: z.boolean().optional(),
  }),
});

const aboutHost = z.object({ secret: z.string(), host: z.string().max(300) });

export interface ShownSite {
  origin: string;
  /** Names the preview in commands. */
  secret: string;
  /** The path at which a frame is let in. */
  entrance: string;
  /** The path and query of the page that was asked for. */
  start: string;
  /** `version` goes up when the page should be loaded again. */
  live: { version: number; isClosed: boolean };
}

/** Holds a preview open. The key is JSON. */
async function siteView(services: PreviewServices, sites: Sites, key: string): Promise<View<ShownSite>> {
  const [{ folderOf }, { ENTRANCE }] = await Promise.all([import('../history'), import('./page-html')]);
  const { id, address, viewer } = siteKey.parse(JSON.parse(key));
  const session = await services.sessions.get(id);
  const folder = await folderOf(session);

  const { start, ...shows } =
    'url' in address
      ? serverAt(address.url)
      : { start: await pathIn(folder, address.path), turn: address.turn };
  const open = await sites.open(session, { folder, ...shows }, viewer);
  const { secret, state: live } = open.site;
  return {
    state: { origin: open.origin, secret, entrance: ENTRANCE + secret, start, live },
    close: () => open.release(),
  };
}

function serverAt(address: string): { start: string; port: number } {
  const url = parseUrl(address);
  if (url?.protocol !== 'http:' || !(isLoopback(url.hostname) || url.hostname === '0.0.0.0'))
    throw new UserError('preview.notLocal');
  return { start: url.pathname + url.search + url.hash, port: Number(url.port || 80) };
}

async function pathIn(folder: string, given: string): Promise<string> {
  const path = await realLocation(resolve(folder, given));
  if (!isInside(folder, path)) throw new UserError('preview.outside');
  return `/${relative(folder, path).split(sep).map(encodeURIComponent).join('/')}`;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function previewSurface(services: PreviewServices, loadSites: () => Promise<Sites>) {
  const views = {
    previewOffers: async (id: string) => (await import('./offers')).offersView(services, id),
    preview: async (key: string) => siteView(services, await loadSites(), key),
  };

  const commands = {
    /** Says why a page was kept from a host. */
    'preview.wantHost': command(aboutHost, async ({ secret, host }) =>
      (await loadSites()).find(secret).want(host),
    ),
    'preview.allowHost': command(aboutHost, async ({ secret, host }) =>
      (await loadSites()).find(secret).allow(host),
    ),
  };
  return { views, commands };
}
