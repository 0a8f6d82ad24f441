import { randomBytes } from 'node:crypto';
import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { phrase, translate } from '../../../resources/translations';
import { runLoop } from '../../agent/loop';
import { notify, type Script, type Turn } from '../../agent/turn';
import { settingsAt } from '../../agent/workspace-settings';
import type { Config } from '../../config/schema';
import { problemOf, unlessMissing, UserError } from '../../errors/user-error';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { hideKeys } from '../../model/providers';
import { folderPolicy } from '../../permissions/folder-policy';
import { openComparison, type ComparisonRecord } from '../../session/comparisons';
import type { EventOf, TurnEnd } from '../../session/events';
import { conversationBefore } from '../../session/fork';
import { readImage, type GivenImage } from '../../session/images';
import { encodeEvent } from '../../session/log-format';
import type { Session } from '../../session/session';
import { SPENDING_PAUSE } from '../../session/session-state';
import { standingEvents } from '../../session/standing-events';
import { runCheck } from '../goals';
import { folderOf, noteFolders } from '../history';
import { followMode, onSpent } from '../subagents';
import type { Activity, CompareServices } from './comparisons';
import { checkRoom, makeCopies } from './copy';
import { measure } from './measure';
import { manifestOf, placesOf, registerCopies } from './places';
import type { CompareRequest } from './requests';
import { survey, type Survey } from './survey';

const PROGRESS_MS = 100;

type Message = Pick<EventOf<'turn.started'>, 'seq' | 'text' | 'images'>;

/** The message that began a turn, as the model is to get it. */
async function messageOf(session: Session, turn: number): Promise<Message> {
  let message: Message = { seq: 0 };

  for await (const events of standingEvents(session))
    for (const event of events) {
      if (event.type === 'turn.started' && event.turn === turn) message = event;
      if (event.type === 'turn.expanded' && event.turn === turn) message = { ...message, text: event.text };
    }
  return message;
}

/** Checks the models and the folder before the message is taken, and gives the script of the turn. */
export async function prepareComparison(
  services: CompareServices,
  activity: Activity,
  session: Session,
  { models: choices, check }: CompareRequest,
): Promise<Script> {
  const settings = await settingsAt(services, session.state.workspace);
  const opened = await Promise.all(choices.map((choice) => services.openModel(settings.config, choice)));
  const models = opened.map(({ identity: { provider, model } }) => ({ provider, model }));

  if (settings.folder === null) await mkdir(session.scratchFolder, { recursive: true, mode: PRIVATE_FOLDER });
  const folder = await folderOf(session);
  const { repository } = await folderPolicy(services, settings, folder, 'normal');
  const surveyOf = async (top: string): Promise<Survey> => {
    const found = await survey(top, services.home);
    await checkRoom(found, models.length, session.folder);
    return found;
  };

  // Git and hoisted packages work only in a copy of the whole repository. Where that is too large, the folder must do.
  const whole = repository && (await surveyOf(repository).catch(() => undefined));
  const found = whole || (await surveyOf(folder));

  return async (turn) => {
    const id = randomBytes(4).toString('hex');
    const { seq: from } = await messageOf(session, turn.number);
    const { copies, route } = placesOf(session, { id, folder, top: found.top, attempts: models });
    const lines = await linesBefore(session, from);
    await noteFolders(session, [folder]);
    const { workspace, mode, effort } = session.state;

    const attempts = await Promise.all(
      models.map(async (model, index) => {
        const copy = join(copies[index] ?? '', route);
        const title = `${index + 1}. ${model.model}`;
        const own = { title, workspace: workspace && copy, copy, mode, model, effort };
        const attempt = await services.sessions.createChild(session, own, { lines, seq: from });
        await copyImages(session, attempt);
        return { session: attempt.id, ...model };
      }),
    );
    session.log.append({
      type: 'compare.started',
      turn: turn.number,
      id,
      from,
      folder,
      top: found.top,
      isWithoutGit: repository && !whole ? true : undefined,
      check: check && hideKeys(check, turn.keys),
      attempts,
      ignorable: true,
    });
    if (repository && !whole) notify(turn, 'warning', phrase('compare.withoutGit', { path: repository }));
    await session.log.sync();
    return runAttempts(services, activity, turn, found);
  };
}

/** The script that goes on with the attempts which have no answer yet. */
export async function resumeComparison(
  services: CompareServices,
  activity: Activity,
  comparison: ComparisonRecord,
): Promise<Script> {
  const attempts = await Promise.all(
    comparison.attempts.map(({ session }) => services.sessions.get(session)),
  );
  if (attempts.every((attempt) => hasAnswered(attempt, comparison))) throw new UserError('compare.isOpen');
  return (turn) => runAttempts(services, activity, turn);
}

export function requireOpen({ state }: Session): ComparisonRecord {
  const comparison = openComparison(state);
  if (!comparison) throw new UserError('compare.noneOpen');
  return comparison;
}

export function hasStarted({ state }: Session, { turn }: ComparisonRecord): boolean {
  return state.turn >= turn;
}

function hasAnswered(attempt: Session, comparison: ComparisonRecord): boolean {
  return hasStarted(attempt, comparison) && attempt.state.ended?.outcome === 'answered';
}

export async function copyImages(from: Session, to: Session): Promise<void> {
  await unlessMissing(cp(join(from.folder, 'images'), join(to.folder, 'images'), { recursive: true }));
}

async function linesBefore(session: Session, before: number): Promise<string> {
  const { kept } = await conversationBefore(session, before);

  // A goal is about the user's own folder, and goes on there after Keep.
  return kept
    .filter(([{ type }]) => type !== 'session.changed' && !type.startsWith('goal.'))
    .map(([event, seq, time]) =>
      encodeEvent(event.type === 'step.replied' ? { ...event, isCopied: true } : event, seq, time),
    )
    .join('');
}

async function runAttempts(
  services: CompareServices,
  activity: Activity,
  turn: Turn,
  found?: Survey,
): Promise<TurnEnd> {
  const { session, signal } = turn;
  const comparison = requireOpen(session);

  await copyIfNeeded(services, activity, turn, comparison, found);
  const ends = await Promise.all(
    comparison.attempts.map((_, index) =>
      runAttempt(services, activity, turn, comparison, index).catch((error: unknown): TurnEnd => ({
        outcome: 'failed',
        problem: problemOf(error),
      })),
    ),
  );
  signal.throwIfAborted();
  notify(turn, 'warning', phrase('compare.ready', { count: ends.length }));

  // The spending limit is the session's, so its pause must be the session's too.
  const pause = ends.find(({ problem }) => problem?.message.key === SPENDING_PAUSE);
  return pause ?? ends.find(({ outcome }) => outcome === 'answered') ?? ends[0] ?? { outcome: 'answered' };
}

async function copyIfNeeded(
  { projects, home }: CompareServices,
  activity: Activity,
  { session, signal }: Turn,
  comparison: ComparisonRecord,
  found?: Survey,
): Promise<void> {
  const places = placesOf(session, comparison);
  await registerCopies(projects, session, places);
  if ((await manifestOf(places).read()).readyAt !== undefined) return;

  let toldAt = 0;
  const onProgress = (done: number, total: number): void => {
    activity.copying.set(session.id, { done, total });
    if (Date.now() - toldAt < PROGRESS_MS) return;
    toldAt = Date.now();
    activity.emit('changed', session.id);
  };

  try {
    onProgress(0, found?.items.length ?? 0);
    await makeCopies(found ?? (await survey(comparison.top, home, signal)), places, signal, onProgress);
  } finally {
    activity.copying.delete(session.id);
    activity.emit('changed', session.id);
  }
}

async function runAttempt(
  services: CompareServices,
  activity: Activity,
  parent: Turn,
  comparison: ComparisonRecord,
  index: number,
): Promise<TurnEnd> {
  const { session, number } = parent;
  const attempt = await services.sessions.get(comparison.attempts[index]?.session ?? '');
  if (hasAnswered(attempt, comparison)) return { outcome: 'answered' };

  const { text, images = [] } = hasStarted(attempt, comparison)
    ? {}
    : await messageOf(session, comparison.turn);
  const given: GivenImage[] = [];
  for (const image of images) {
    const data = await readImage(session, image);
    if (data) given.push({ name: image.name, bytes: Buffer.from(data, 'base64') });
  }

  const delegation = {
    parent,
    ids: { turn: number, step: session.state.step, call: attempt.id },
    kind: 'attempt',
    config: withOneModel(parent.config),
    allows: () => true,
  };
  const script: Script = async (turn) => {
    const end = await runLoop(turn, { ...services, tools: turn.tools });
    if (end.outcome === 'answered' && comparison.check)
      await checkAttempt(services, activity, turn, comparison.check);
    return end;
  };
  const label = phrase('compare.spent', { number: index + 1 });

  return attempt.withLock(async () => {
    const unlinks = [
      followMode(session, attempt),
      onSpent(attempt, (spent) =>
        session.log.append({ type: 'aside.replied', turn: number, label, ...spent }),
      ),
    ];

    try {
      const end = await (await services.turns.start(attempt, text, given, { delegation, script })).ended;
      // A stop does not wait for this, and the scoreboard tries again for whatever is missing.
      if (!parent.signal.aborted) await measure(attempt, comparison).catch(() => {});
      return end;
    } finally {
      for (const unlink of unlinks) unlink();
    }
  });
}

async function checkAttempt(
  services: CompareServices,
  activity: Activity,
  turn: Turn,
  command: string,
): Promise<void> {
  const { session } = turn;
  activity.checking.add(session.id);
  activity.emit('changed', session.id);

  const result = await runCheck(turn, command, services, { label: phrase('board.check') }).finally(() =>
    activity.checking.delete(session.id),
  );
  const { passed: isPassed, exitCode, output, obstacle } = result;
  const said = [output, obstacle && translate('en', obstacle)].filter(Boolean).join('\n');
  session.log.append({
    type: 'attempt.checked',
    isPassed,
    exitCode,
    output: hideKeys(said, turn.keys),
    ignorable: true,
  });
}

/** A comparison says nothing if another model steps in, for an attempt or for its subagents. */
function withOneModel(config: Config): Config {
  const none = { fallbacks: [] };
  return {
    ...config,
    routing: { ...config.routing, fallbacks: [], subagent: none, longContext: none, vision: none },
  };
}
