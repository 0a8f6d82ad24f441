import { phrase, translate, type Language, type Say } from '../../../resources/translations';
import type { ActionCommand, ReportRow } from '../../agent/slash-command';
import { UserError } from '../../errors/user-error';
import type { Attempt, AttemptChanges } from '../../features/compare';
import { clip, oneLine } from '../../workspace/bounded-text';
import type { ViewServices } from '../view-services';
import { listOf, sessionAction } from './action';

const MAX_LINE = 400;

/** Lets a front end with no scoreboard choose among a comparison's attempts. */
export function keepAction({ comparisons }: ViewServices): ActionCommand {
  return sessionAction(
    'keep',
    async ({ session, argument, say, language }) => {
      const choices = await comparisons.choices();
      const attempts = await choices.describe(session);

      if (argument === '') {
        const rows = attempts.map((each, index) => rowOf(each, index, say, language));
        return { report: listOf(say('keep.title'), rows) };
      }
      if (argument.toLowerCase() === 'none') {
        await choices.discard(session);
        return { said: say('keep.discarded') };
      }

      const number = Number(argument);
      const result = await choices.keep(session, attempts[number - 1]?.session ?? '');
      if (result.outcome === 'conflict')
        throw new UserError('compare.conflict', { files: clip(result.files.join(', '), MAX_LINE) });

      const kept = say('keep.kept', { number, files: result.fileCount });
      return { said: [kept, ...leftBehind(result.notBrought, say)].join(' ') };
    },
    { argument: phrase('keep.argument') },
  );
}

function rowOf(
  attempt: Attempt & { answer: string },
  index: number,
  say: Say,
  language: Language,
): ReportRow {
  const { model, steps, changes, check, problem, answer } = attempt;
  const tests = changes?.changedTests.join(', ');
  const notes = [
    problem && translate(language, problem.message),
    tests && say('keep.changedTests', { names: tests }),
    check && say(check.isPassed ? 'keep.passed' : 'keep.failed'),
    ...(changes ? leftBehind(changes.notBrought, say) : []),
    oneLine(answer),
  ];

  return {
    name: `${index + 1}. ${model}`,
    value: say('keep.figures', { steps, files: changes?.total ?? 0 }),
    notes: notes.flatMap((note) => (note ? [clip(note, MAX_LINE)] : [])),
  };
}

function leftBehind({ commits, names }: AttemptChanges['notBrought'], say: Say): string[] {
  const all = [...(commits > 0 ? [say('keep.commits', { count: commits })] : []), ...names];
  return all.length > 0 ? [say('keep.notBrought', { names: all.join(', ') })] : [];
}
