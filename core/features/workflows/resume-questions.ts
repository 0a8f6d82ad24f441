import { randomUUID } from 'node:crypto';
import { phrase, translate, type Phrase } from '../../../resources/translations';
import type { QuestionBroker } from '../../agent/question-broker';
import type { Turn } from '../../agent/turn';
import { UserError } from '../../errors/user-error';

type Choice = 'again' | 'keep' | 'againAll' | 'keepAll' | 'replace' | 'stop';

/** Who is asked about, and how to show that it waits. */
export interface Asker {
  node: string;
  /** Counted from 1, as in `2.1`. Empty outside a loop. */
  round: string;
  /** The round's item, if it is text. */
  item: string;
  onAsking(): void;
}

/** What a resumed run asks before it repeats or overwrites anything. Without an answer, the node fails. */
export class ResumeQuestions {
  /** By node, the answer that holds for the rest of its rounds. */
  private readonly standing = new Map<string, boolean>();

  constructor(
    private readonly questions: QuestionBroker,
    private readonly turn: Turn,
  ) {}

  /** Whether to repeat a finished side effect, and not keep its result. */
  async repeats(asker: Asker, why: Phrase): Promise<boolean> {
    const { node, round, item } = asker;
    const known = this.standing.get(node);
    if (known !== undefined) return known;

    const values = { node, round, item, detail: translate('en', why) };
    const inRound = item ? 'resume.repeatItem' : 'resume.repeatRound';
    const text = { ...phrase(round ? inRound : 'resume.repeat', values), details: [why] };
    const forAll: Choice[] = round ? ['againAll', 'keepAll'] : [];
    const choice = await this.choose(asker, text, ['again', 'keep', ...forAll, 'stop']);
    if (choice === 'stop')
      throw UserError.of({
        message: { ...phrase('resume.notRepeated', values), details: [why] },
        remedy: 'retry',
      });

    const isAgain = choice === 'again' || choice === 'againAll';
    if (forAll.includes(choice)) this.standing.set(node, isAgain);
    return isAgain;
  }

  /** Returns only if the file may be replaced with what `source` gave before the file was changed. */
  async confirmReplacing(asker: Asker, path: string, source: string): Promise<void> {
    const values = { node: asker.node, path, source };
    const choice = await this.choose(asker, phrase('resume.overwrite', values), ['stop', 'replace']);
    if (choice !== 'replace') throw new UserError('resume.notReplaced', values);
  }

  private async choose(asker: Asker, text: Phrase, choices: Choice[]): Promise<Choice> {
    const { session, signal, isUnattended } = this.turn;
    if (isUnattended) return 'stop';

    const options = choices.map((choice) => phrase(`resume.choice.${choice}`));
    const question = {
      id: `${session.id}/${randomUUID()}`,
      sessionId: session.root.id,
      sessionTitle: session.root.state.title,
      text: translate('en', text),
      options: options.map((option) => translate('en', option)),
      allowsSeveral: false,
      phrases: { text, options },
    };

    asker.onAsking();
    const answer = await this.questions.ask(question, signal);
    return choices[answer?.chosen?.[0] ?? -1] ?? 'stop';
  }
}
