import system from '../../../resources/prompts/commit-message.md?raw';
import { phrase } from '../../../resources/translations';
import type { Services } from '../../agent/services';
import { settingsAt } from '../../agent/workspace-settings';
import { folderPolicy } from '../../permissions/folder-policy';
import { maskTokens } from '../../permissions/mask-secrets';
import { isGuarded } from '../../permissions/policy';
import { mayShowSecrets } from '../../permissions/sensitive-paths';
import type { Session } from '../../session/session';
import { clip } from '../../workspace/bounded-text';
import type { SideRequests } from '../memory';
import { diffOf } from './changes';
import { chosenChanges } from './commit';
import type { Repository } from './repository';
import { standingOf } from './standing';

/** Small enough for a small local model's window. */
const MAX_DIFFS = 20;
const DIFF_CHARACTERS = 6000;
const LIST_CHARACTERS = 1500;

const TIMEOUT_MS = 60_000;
const MAX_MESSAGE = 2000;
const SUBJECT_LENGTH = 72;

const VERBS = { added: 'Add', modified: 'Update', removed: 'Remove', moved: 'Move' };

/** Whether the policy keeps a file from the agent: a secret, or one that a rule names. */
export async function secretTest(services: Services, folder: string): Promise<(path: string) => boolean> {
  const { config, gitHelpers } = await services.loadConfig(folder);
  const policy = await folderPolicy(services, { config, gitHelpers }, folder, 'normal');
  return (target) => isGuarded(policy, { kind: 'read', target });
}

/** A message for a commit of these files, by the small model or else from their names. */
export async function draftMessage(
  services: Services & { side: SideRequests },
  session: Session,
  repository: Repository,
  names: string[],
): Promise<string> {
  const { start, chosen } = await chosenChanges({ repository }, names);
  const isSecret = await secretTest(services, repository.folder);
  const { keys } = await settingsAt(services, repository.folder);

  // A file such as `.npmrc` may have held a login before this change.
  const open = chosen.filter(({ path }) => !isSecret(path) && !mayShowSecrets(path)).slice(0, MAX_DIFFS);
  const diffs: string[] = [];
  for (const change of open) {
    const lines = (await diffOf(repository, start, change))?.hunks.flatMap((hunk) => hunk.lines) ?? [];
    diffs.push(
      `--- ${change.name}\n${clip(maskTokens(lines.join('\n'), keys), Math.floor(DIFF_CHARACTERS / open.length))}`,
    );
  }

  const subjects =
    (await repository.records(['log', '-z', '-5', '--no-show-signature', '--format=%s'])) ?? [];
  const text = [
    `Recent subjects:\n${clip(subjects.join('\n'), LIST_CHARACTERS)}`,
    `The task: ${session.state.title}`,
    `Files:\n${clip(chosen.map(({ kind, name }) => `${kind} ${name}`).join('\n'), LIST_CHARACTERS)}`,
    ...diffs,
  ].join('\n\n');

  const { side } = services;
  const aside = { label: phrase('git.aside'), system: system.trim(), text, timeoutMs: TIMEOUT_MS };
  const asking = side.ask(session, { write: () => aside });
  // The trajectory tells of a failure.
  side.start(session, () => asking.then(() => {}));

  const answer = (await asking.catch(() => undefined))?.trim().replace(/^```.*\n([^]*?)\n?```$/, '$1');
  const verbs = new Set(chosen.map(({ kind }) => VERBS[kind]));
  const plain = `${verbs.size === 1 ? [...verbs].join() : 'Update'} ${chosen.map(({ name }) => name).join(', ')}`;
  return answer ? clip(answer, MAX_MESSAGE) : clip(plain, SUBJECT_LENGTH);
}

/** A pull request's title and description, from the branch's commits. */
export async function draftPullRequest(repository: Repository): Promise<{ title: string; body: string }> {
  const { base } = await standingOf(repository);
  const range = base ? ['-50', `${base}..HEAD`] : ['-1'];
  const messages =
    (await repository.records([
      'log',
      '-z',
      '--reverse',
      '--no-merges',
      '--no-show-signature',
      '--format=%B',
      ...range,
      '--',
    ])) ?? [];

  const subjects = messages.map((message) => message.split('\n', 1).join());
  const [title = ''] = subjects;
  const body =
    messages.length > 1
      ? subjects.map((subject) => `- ${subject}`).join('\n')
      : (messages[0] ?? '').slice(title.length);
  return { title, body: body.trim() };
}
