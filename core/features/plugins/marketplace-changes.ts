import * as fs from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { readCatalog } from '../../config/plugins/catalog';
import { unlessMissing, UserError } from '../../errors/user-error';
import { expandHome } from '../../files/expand-home';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { expandedUrl, isGitUrl, withoutCredentials } from './git-source';
import { downloadList, isListAddress } from './list-source';
import {
  catalogOf,
  copiesFolder,
  isNamed,
  MARKETPLACE_NAME,
  marketplaceNamed,
  marketplaceStore,
  type Added,
  type Homes,
  type Marketplace,
} from './marketplaces';
import { isFolder, open } from './plugin-source';

const MAX_MARKETPLACES = 50;

type Sources = Homes & { fetch?: typeof fetch };

interface Outcome {
  name: string;
  count: number;
}

/** `typed` is a folder, a list's URL, a git URL or GitHub's `owner/name`. A repository may end in `#REF`. Adding it again refreshes it. */
export async function addMarketplace(homes: Sources, typed: string): Promise<Outcome> {
  const text = typed.trim();
  if (text && !text.includes('\0') && (await isFolder(resolve(expandHome(text)))))
    return keep(homes, { from: text });

  const [address = '', ref] = text.split(/#(.*)/s);
  return keep(homes, { from: expandedUrl(address), ref });
}

/** If the download fails, the old copy stays. */
export async function refreshMarketplace(homes: Sources, wanted: string): Promise<Outcome> {
  const marketplace = await ownMarketplace(homes, wanted);
  const { name, from, ref } = marketplace;
  return from
    ? keep(homes, { from, ref }, name)
    : { name, count: (await catalogOf(marketplace)).entries.length };
}

/** The plugins that were installed from it stay, and so does a folder of the user's. */
export async function removeMarketplace(homes: Homes, wanted: string): Promise<{ name: string }> {
  const { name } = await ownMarketplace(homes, wanted);

  await marketplaceStore(homes.home).update(async (data) => {
    data.marketplaces = data.marketplaces.filter((each) => each.name !== name);
    await fs.rm(join(copiesFolder(homes.home), name), { recursive: true, force: true, maxRetries: 3 });
  });
  return { name };
}

async function ownMarketplace(homes: Homes, name: string): Promise<Marketplace> {
  const marketplace = await marketplaceNamed(homes, name);
  if (marketplace.isClaudes) throw new UserError('market.claudes', { name }, 'settings');
  return marketplace;
}

async function keep(
  homes: Sources,
  source: { from: string; ref?: string },
  knownAs?: string,
): Promise<Outcome> {
  const copies = copiesFolder(homes.home);
  await fs.mkdir(copies, { recursive: true, mode: PRIVATE_FOLDER });
  const scratch = await fs.realpath(await fs.mkdtemp(join(copies, '.new-')));
  const clone = join(scratch, 'source');

  try {
    const root = isListAddress(source.from)
      ? await downloadList(source.from, clone, homes.fetch ?? fetch)
      : await open(source, clone, { ...homes, scratch });
    const from = isGitUrl(source.from) ? withoutCredentials(source.from) : resolve(expandHome(source.from));
    const catalog = await readCatalog(root);
    if (!catalog) throw new UserError('market.none', { source: from }, 'settings');

    const name = knownAs ?? catalog.name ?? basename(from, '.git').replaceAll(' ', '-');
    if (!MARKETPLACE_NAME.test(name)) throw new UserError('market.badName', { name }, 'settings');
    const added: Added = root === clone ? { name, from, ref: source.ref } : { name, path: root };
    // It may hold the address with its password.
    await fs.rm(join(clone, '.git'), { recursive: true, force: true, maxRetries: 3 });

    await marketplaceStore(homes.home).update(async ({ marketplaces }) => {
      record(marketplaces, added);
      if (root !== clone) return;

      await unlessMissing(fs.rename(join(copies, name), join(scratch, 'old')));
      await fs.rename(clone, join(copies, name));
    });
    return { name, count: catalog.entries.length };
  } finally {
    await fs.rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A marketplace names itself, so one from elsewhere must not be able to take another's place. */
function record(marketplaces: Added[], added: Added): void {
  const placeOf = ({ from, path }: Added): string => (from ?? path ?? '').replace(/(\.git)?\/?$/, '');
  const known = marketplaces.find(isNamed(added.name));

  if (known && placeOf(known) !== placeOf(added))
    throw new UserError('market.nameTaken', { name: known.name, source: placeOf(known) }, 'settings');
  if (known) Object.assign(known, added);
  else if (marketplaces.push(added) > MAX_MARKETPLACES)
    throw new UserError('market.full', { limit: MAX_MARKETPLACES }, 'settings');
}
