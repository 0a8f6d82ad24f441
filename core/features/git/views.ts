import { z } from 'zod';
import type { Services } from '../../agent/services';
import { UserError } from '../../errors/user-error';
import { command, withServices } from '../../mirror/protocol';
import type { Session } from '../../session/session';
import type { SideRequests } from '../memory';
import { Action } from './action';
import { listBranches, switchBranch } from './branches';
import { commit } from './commit';
import { draftMessage, draftPullRequest } from './draft';
import { branchView, gitChangesView, gitChangeView, type Acted } from './live';
import { findPullRequest, openPullRequest, tellOfFailures } from './pull-request';
import { push } from './push';
import { Repository } from './repository';
import { standingOf } from './standing';

export interface GitServices extends Services {
  side: SideRequests;
  acted: Acted;
  /** The clicks under way. Each that changes a repository is known by that repository's folder. */
  running: Map<string | symbol, { stop: AbortController; done: Promise<unknown> }>;
}

const inSession = z.object({ id: z.string() });
const names = z.array(z.string()).min(1);
const line = z
  .string()
  .trim()
  .min(1)
  .max(300)
  .regex(/^[^\0\n]*$/);
const skipsHooks = z.boolean().optional();

/** These are the user's own clicks. The agent has no tool that leads here, and the REST API no route. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function gitSurface(services: GitServices) {
  const { sessions, running, acted } = services;

  const find = async (id: string): Promise<[Session, Repository]> => {
    const session = await sessions.get(id);
    const { workspace } = session.state;
    const repository = workspace && (await Repository.at(services, workspace));
    if (!repository) throw new UserError('git.noRepository');
    return [session, repository];
  };

  const act = async <T>(id: string, work: (action: Action) => Promise<T>, onlyAsks = false): Promise<T> => {
    const [session, repository] = await find(id);
    const key = onlyAsks ? Symbol('question') : repository.top;
    if (services.turns.isClosed) throw new UserError('error.closing');
    if (running.has(key)) throw new UserError('git.busy');

    const stop = new AbortController();
    const done = Action.begin(services, session, repository, stop.signal).then(work);
    running.set(key, { stop, done });
    return done.finally(() => {
      running.delete(key);
      if (!onlyAsks) acted.emit('changed');
    });
  };

  const commands = {
    'git.branches': command(inSession, async ({ id }) => listBranches((await find(id))[1])),

    'git.switch': command(inSession.extend({ ref: z.string() }), ({ id, ref }) =>
      act(id, (action) => switchBranch(action, { ref })),
    ),

    'git.create': command(inSession.extend({ name: line }), ({ id, name }) =>
      act(id, (action) => switchBranch(action, { newName: name })),
    ),

    'git.draft': command(inSession.extend({ names }), async (args) =>
      draftMessage(services, ...(await find(args.id)), args.names),
    ),

    'git.commit': command(
      inSession.extend({ names, message: z.string().trim().min(1), skipsHooks }),
      ({ id, ...request }) => act(id, (action) => commit(action, request)),
    ),

    /** For this repository only. */
    'git.identify': command(inSession.extend({ name: line, email: line }), ({ id, ...identity }) =>
      act(id, async (action) => {
        for (const [part, value] of Object.entries(identity))
          await action.git(['config', '--local', '--', `user.${part}`, value]);
      }),
    ),

    'git.push': command(inSession.extend({ skipsHooks }), (args) =>
      act(args.id, (action) => push(action, args.skipsHooks)),
    ),

    'git.cancel': command(inSession, async ({ id }) =>
      running.get((await find(id))[1].top)?.stop.abort(new UserError('git.cancelled')),
    ),

    'git.pullRequest': command(inSession, ({ id }) => act(id, findPullRequest, true)),

    'git.draftPullRequest': command(inSession, async ({ id }) => draftPullRequest((await find(id))[1])),

    /** It pushes first what the remote lacks. */
    'git.openPullRequest': command(inSession.extend({ title: line, body: z.string(), skipsHooks }), (args) =>
      act(args.id, async (action) => {
        const { isPublished, unpushed } = await standingOf(action.repository);
        if (!isPublished || unpushed > 0) await push(action, args.skipsHooks);
        await openPullRequest(action, args.title, args.body);
      }),
    ),

    /** The window then sends the message that asks for a fix. */
    'git.tellOfFailures': command(inSession, ({ id }) => act(id, tellOfFailures, true)),
  };
  return {
    views: withServices(services, {
      branch: branchView,
      gitChanges: gitChangesView,
      gitChange: gitChangeView,
    }),
    commands,
  };
}
