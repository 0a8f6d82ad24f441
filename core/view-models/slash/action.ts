import { phrase, plain, sayIn, type Phrase, type Say, type StringKey } from '../../../resources/translations';
import type { ActionCall, ActionCommand, Outcome, Report, ReportRow } from '../../agent/slash-command';
import type { Session } from '../../session/session';

export interface Call extends ActionCall {
  say: Say;
}

type Name = StringKey extends infer Key ? (Key extends `slash.${infer Rest}` ? Rest : never) : never;
type Options = Pick<ActionCommand, 'argument' | 'choices' | 'needsArgument' | 'reachesOut' | 'givesFile'>;

export function action(
  name: Name,
  run: (call: Call) => Promise<Outcome> | Outcome,
  options?: Options,
): ActionCommand {
  const description = phrase(`slash.${name}`);
  return {
    kind: 'action',
    name,
    description,
    ...options,
    run: (call) => run({ ...call, say: sayIn(call.language) }),
  };
}

export function sessionAction(
  name: Name,
  run: (call: Call & { session: Session }) => Promise<Outcome> | Outcome,
  options?: Options,
): ActionCommand {
  return {
    ...action(name, (call) => run({ ...call, session: call.session as Session }), options),
    needsSession: true,
  };
}

/** For a command that takes one of a few words. */
export function oneOf<Word extends string>(
  words: readonly Word[],
  describe: (word: Word) => Phrase,
): Options {
  return {
    argument: plain(words.join(' | ')),
    choices: Object.fromEntries(words.map((word) => [word, describe(word)])),
  };
}

export function listOf(title: string, rows: ReportRow[], empty = ''): Report {
  return { title, sections: [{ rows: rows.length > 0 ? rows : [{ name: empty, tone: 'quiet' }] }] };
}
