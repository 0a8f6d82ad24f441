import { phrase, sayIn, translate, type Phrase } from '../../../resources/translations';
import type { Services } from '../../agent/services';
import type { ActionCall, ActionCommand, Outcome, Report, ReportRow } from '../../agent/slash-command';
import { UserError } from '../../errors/user-error';
import type { GoalRequest } from '../../session/goal-parts';
import { checkedGoal, goalMessage } from './goal-request';
import { goalReport, testsWarning } from './report';
import { clearGoal, setGoal } from './set-goal';
import { suggestedCheck } from './suggested-check';

/** It is an action, so no message, schedule or command file can stand in for the user who types it. */
export function goalCommand(services: Services): ActionCommand {
  return {
    kind: 'action',
    name: 'goal',
    description: phrase('goal.slash'),
    argument: phrase('goal.slash.argument'),

    async run(call) {
      const { session, argument, language } = call;
      if (/^(status|show|)$/i.test(argument)) return { report: await statusOf(call) };
      if (!/^(clear|off|stop|cancel|none|reset)$/i.test(argument)) return set(services, call);
      return { said: sayIn(language)(session && (await clearGoal(session)) ? 'goal.cleared' : 'goal.none') };
    },
  };
}

/** The first line is the check, and any others are the message that starts the work. */
async function set(
  services: Services,
  { session, settings, argument, language, confinedTo }: ActionCall,
): Promise<Outcome> {
  const say = sayIn(language);
  const [first = '', ...rest] = argument.split('\n');
  const criteria = /^criteria(?::|\s|$)([^]*)/i.exec(argument)?.[1];
  const goal: GoalRequest = checkedGoal(
    criteria === undefined ? { command: first } : { criteria },
    settings.keys,
  );
  const isUnconfined = goal.command !== undefined && !(await services.sandbox.status()).isAvailable;

  // A caller whose mode is capped must not get a command run that the mode would ask about.
  if (goal.command && confinedTo && confinedTo !== 'bypass' && (confinedTo !== 'auto' || isUnconfined))
    throw new UserError('goal.confined');

  const task = criteria === undefined ? rest.join('\n').trim() : '';
  const start = goalMessage(say, goal);
  const said = say(isUnconfined ? 'goal.setUnconfined' : 'goal.set');
  if (!session) return { said, goal, send: task || start };

  await setGoal(services, session, goal);
  return { said, send: task || (services.turns.isRunning(session.id) ? undefined : start) };
}

async function statusOf({ session, settings, language }: ActionCall): Promise<Report> {
  const say = sayIn(language);
  const goal = session && (await goalReport(session));
  const title = say('goal.title');

  if (!goal || goal.status === 'cleared') {
    const command = (settings.folder && (await suggestedCheck(settings.folder))) ?? say('goal.someCommand');
    return {
      title,
      sections: [{ rows: [{ name: say('goal.none'), notes: [say('goal.usage', { command })] }] }],
    };
  }

  const inWords = (message: Phrase | undefined): string[] => (message ? [translate(language, message)] : []);
  const rows: ReportRow[] = [
    ...inWords(testsWarning(goal.tests)).map((name): ReportRow => ({ name, tone: 'warn' })),
    {
      name: say(
        goal.isOpinion && goal.status === 'met' ? 'goal.status.opinion' : `goal.status.${goal.status}`,
      ),
      value: goal.command ?? goal.criteria,
      notes: inWords(goal.reason),
    },
    ...goal.rounds.map(({ passed, obstacle }, index): ReportRow => ({
      name: say('goal.round', { round: index + 1 }),
      value: say(`goal.round.${goal.isOpinion ? 'opinion' : 'check'}.${passed ? 'passed' : 'failed'}`),
      notes: inWords(obstacle),
      tone: passed ? 'good' : 'bad',
    })),
  ];
  return { title, sections: [{ rows }] };
}
