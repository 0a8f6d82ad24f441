import { valueIn, type Repository } from './repository';

/** How the checked-out branch stands to its base and to its remote. It is known without the network. */
export interface Standing {
  branch?: string;
  /** The full name of the branch that this one would be merged into. */
  base?: string;
  /** Where a push goes, to a branch of the same name. */
  remote?: string;
  /** Whether the remote has that branch, as of the last push or fetch. */
  isPublished: boolean;
  unpushed: number;
  /** Whether a push should make that branch the upstream. */
  setsUpstream: boolean;
}

export async function standingOf(repository: Repository): Promise<Standing> {
  const [branch, settings] = await Promise.all([repository.branch(), repository.settings()]);
  const remotes = settings.flatMap(({ name }) => /^remote\.(.+)\.url$/.exec(name)?.[1] ?? []);
  const [forPush, usual, tracked] = [
    `branch.${branch}.pushremote`,
    'remote.pushdefault',
    `branch.${branch}.remote`,
  ].map((name) => valueIn(settings, name));
  const remote = [forPush, usual, tracked, 'origin', ...remotes].find(
    (name) => name && remotes.includes(name),
  );

  const own = `refs/remotes/${remote}/${branch}`;
  const bases = [...(remote ? [`refs/remotes/${remote}/`] : []), 'refs/heads/'].flatMap((prefix) =>
    ['main', 'master'].map((name) => prefix + name),
  );
  const [refs, usualBase, unpushed] = await Promise.all([
    repository.refs(own, ...bases),
    remote && repository.ask('symbolic-ref', '--quiet', `refs/remotes/${remote}/HEAD`),
    remote ? repository.count('HEAD', '--not', `--remotes=${remote}`) : 0,
  ]);

  const isPublished = refs.includes(own);
  return {
    branch,
    base: usualBase || bases.find((ref) => refs.includes(ref)),
    remote,
    isPublished,
    unpushed: isPublished ? await repository.count(`${own}..HEAD`) : unpushed,
    // Whoever pulls from one remote and pushes to another has chosen their upstream.
    setsUpstream: !tracked || tracked === remote || tracked === '.',
  };
}

export function shortName(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, '');
}
