import { detailed, phrase, translate, type Phrase } from '../../../resources/translations';
import type { Services } from '../../agent/services';
import { notify, type Turn } from '../../agent/turn';
import type { TurnEnd } from '../../session/events';
import { clip, oneLine } from '../../workspace/bounded-text';
import { contentDigest, digestOfFolder } from './baseline';
import type { GoalState } from './goal-state';
import { pause } from './pauses';
import { review, type Verdict } from './review';
import { runCheck } from './run-check';
import { compareTests, sceneOf } from './set-goal';

/** The first round that makes no difference gets a warning. */
const MAX_IDLE_ROUNDS = 2;

const MAX_COMMANDS_LENGTH = 200;

/** What differs between two runs that failed in the same way: durations, clock times, addresses and temporary names. */
const NOISE = [
  /\d{4}-\d\d-\d\d[T ][\d:._]+Z?|\b\d\d?:\d\d(:\d\d)?([.,]\d+)?/g,
  /\b\d+([.,]\d+)?\s?([nµum]?s|secs?|(milli)?seconds?|m|mins?|minutes?)(?![a-z])/gi,
  /\b(duration|elapsed|time|took|seed|pid)\w*\W{1,4}[\d.]+/gi,
  /\b0x[\da-f]{6,}|\(node:\d+\)|\S*\/(tmp|T|_logs|output)\/\S+|\[\d+ characters left out/gi,
];

/** Runs the check on an answer that stands, and decides what follows. */
export async function playRound(
  turn: Turn,
  goal: GoalState,
  services: Services,
): Promise<TurnEnd | 'afresh' | undefined> {
  const { log, state } = turn.session;
  const scene = await sceneOf(services, turn.session, turn);
  const last = goal.rounds.slice(goal.usedBefore.rounds).at(-1);
  const isUntouched = last && state.filesChangedAt < last.seq && last.files === (await digestOfFolder(scene));

  await compareTests(scene, goal);
  turn.signal.throwIfAborted();

  // A second opinion on the same files could only pass them by chance.
  const verdict: Verdict =
    last?.findings && isUntouched
      ? {
          step: last.step,
          call: last.call,
          findings: last.findings,
          passed: false,
          output: '',
          durationMs: 0,
        }
      : await check(turn, goal, services);
  const { output, isBlocked, ...result } = verdict;

  // The check runs the agent's code, which can change the tests too, or put them back.
  if (result.passed) await compareTests(scene, goal, true);
  const files = result.passed ? undefined : await digestOfFolder(scene);
  // The user has cleared or replaced the goal meanwhile.
  if (goal.status !== 'active') return undefined;

  const failure = contentDigest(NOISE.reduce((text, noise) => text.replace(noise, ''), output));
  const isIdle = (!result.passed && isUntouched && last.failure === failure) || undefined;
  log.append({
    type: 'goal.checked',
    turn: turn.number,
    id: goal.id,
    round: { ...result, failure, files, isIdle },
  });

  const { rounds: round } = goal.used;
  const kind = goal.command === undefined ? 'Opinion' : 'Check';
  notify(turn, 'info', phrase(result.passed ? `goal.metBy${kind}` : `goal.failedBy${kind}`, { round }));
  if (result.passed) {
    warnOfTasks(turn, services);
    return undefined;
  }

  log.append({
    type: 'context.nudge',
    turn: turn.number,
    text: scene.hideKeys(feedback(goal, verdict, isIdle)),
  });
  const reason = reasonToPause(goal, isBlocked);
  return reason ? pause(turn, goal, reason) : 'afresh';
}

/** The pass may rest on such a task, as on a server, or the task may yet undo it. */
function warnOfTasks(turn: Turn, { shells }: Services): void {
  const running = shells.tasks(turn.session.id).filter(({ status }) => status === 'running');
  const commands = clip(
    running.map(({ identity }) => oneLine(identity.line)).join(', '),
    MAX_COMMANDS_LENGTH,
  );
  if (running.length > 0) notify(turn, 'warning', phrase('goal.tasksRunning', { commands }));
}

async function check(turn: Turn, goal: GoalState, services: Services): Promise<Verdict> {
  if (goal.command === undefined) return review(turn, goal, services);

  const dropped = new AbortController();
  const unsubscribe = turn.session.log.subscribe(({ type }) => {
    if (type === 'goal.set' || type === 'goal.cleared') dropped.abort();
  });
  if (goal.status !== 'active') dropped.abort();
  return runCheck(turn, goal.command, services, {
    minutes: goal.checkMinutes,
    signal: dropped.signal,
  }).finally(unsubscribe);
}

function reasonToPause(
  { rounds: all, usedBefore, maxRounds }: GoalState,
  isBlocked = false,
): Phrase | undefined {
  const rounds = all.slice(usedBefore.rounds);
  const { obstacle } = rounds.at(-1) ?? {};

  // The agent gets one round to install what is missing, or to end what hangs.
  if (obstacle && (isBlocked || rounds.at(-2)?.obstacle?.key === obstacle.key))
    return detailed('goal.cannotRun', [obstacle]);

  const idle = rounds.slice(-MAX_IDLE_ROUNDS).filter(({ isIdle }) => isIdle);
  if (idle.length === MAX_IDLE_ROUNDS) return phrase('goal.noDifference', { count: MAX_IDLE_ROUNDS });
  return rounds.length >= maxRounds
    ? phrase('goal.roundLimit', { count: all.length, limit: maxRounds })
    : undefined;
}

function feedback(goal: GoalState, { output, obstacle, findings }: Verdict, isIdle = false): string {
  const { command, used, usedBefore, maxRounds, comparisons } = goal;
  const round = `round ${used.rounds} of ${usedBefore.rounds + maxRounds}`;
  const unmet = findings
    ?.filter(({ isMet }) => !isMet)
    .map(({ criterion, evidence }) => `- ${criterion}: ${evidence}`);
  const touched = comparisons.at(-1)?.changes.filter(({ isAlarming }) => isAlarming) ?? [];

  // The output is the project's text, and must not be able to end the note that carries it.
  const quoted = (unmet?.join('\n') ?? output).replaceAll(/<(?=\/(note|output)>)/g, '< ');
  return [
    command === undefined
      ? `This is Cairn, not the user. A reviewer has read the files, and the goal is not met (${round}).`
      : `This is Cairn, not the user. It ran the goal's check, which did not pass (${round}): ${command}`,
    quoted && `<output>\n${quoted}\n</output>`,
    obstacle && translate('en', obstacle),
    touched.length > 0 &&
      `The user is shown that these have changed since the goal was set: ${touched
        .slice(0, 10)
        .map(({ path }) => path)
        .join(', ')}. Put them back unless the task calls for it.`,
    isIdle &&
      'No file has changed since the last round, and the failure is the same. Answering again without a change ends the work.',
    command === undefined
      ? 'Change the files so that they meet the criteria, then answer again.'
      : 'Fix the cause, then answer again. Do not weaken, skip or delete tests, or change the check.',
    'If it cannot be done, say what is in the way.',
  ]
    .filter(Boolean)
    .join('\n');
}
