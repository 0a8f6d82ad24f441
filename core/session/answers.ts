import type { EventOf, LoggedEvent } from './events';
import { foldState } from './fold-state';
import { readLog } from './log-file';
import { isInRanges } from './rewinds';
import type { Session } from './session';
import { initialState } from './session-state';

/** A conversation as it stood just before the event `from`, in the form that a rewind logs. */
export type PastConversation = Required<NonNullable<EventOf<'session.rewound'>['conversation']>>;

/** One try at a message: its turn, and whatever followed that turn. */
export interface Answer {
  /** Of its `turn.started`. The `seq` names the answer. */
  seq: number;
  offset: number;
  turn: number;
  /** Answers to the same message, after the same conversation, share this. */
  question: string;
  /** The model of its latest step. */
  model?: { provider: string; model: string };
  /** How things stood when it last left the conversation. */
  left?: PastConversation;
}

/** Every answer that a log holds, those that a rewind has taken out of the conversation included. */
export class Answers {
  private readonly all: Answer[] = [];
  private readonly state = initialState();
  private standing: Answer[] = [];
  /** The turn that the latest message began. A turn that only continues it is part of its answer. */
  private latest: Answer | undefined;
  private offset = 0;

  /** Takes in what has been logged since the last call. Calls must not overlap. */
  async catchUp({ log }: Session): Promise<this> {
    for await (const { records, end } of readLog(log.path, this.offset, log.progress.offset)) {
      for (const record of records) if (record.kind === 'event') this.take(record.event);
      this.offset = end;
    }
    return this;
  }

  /** For each message of the conversation that has several answers: all of them, oldest first, and the one that stands. */
  get choices(): { current: Answer; answers: Answer[] }[] {
    const byQuestion = new Map<string, Answer[]>();
    for (const answer of this.all)
      byQuestion.set(answer.question, [...(byQuestion.get(answer.question) ?? []), answer]);

    return this.standing.flatMap((current) => {
      const answers = byQuestion.get(current.question) ?? [];
      return current.question && answers.length > 1 ? [{ current, answers }] : [];
    });
  }

  /** An answer that could take the place of one in the conversation. */
  other(seq: number): Required<Pick<Answer, 'seq' | 'offset' | 'turn' | 'left'>> | undefined {
    const others = this.choices.flatMap(({ current, answers }) => answers.filter((each) => each !== current));
    const answer = others.find((each) => each.seq === seq);
    return answer?.left && { ...answer, left: answer.left };
  }

  private take(event: LoggedEvent): void {
    const { turn, todos, ended, rewound } = this.state;
    foldState(this.state, event);

    if (event.type === 'turn.started') {
      const { seq, offset, text, images = [] } = event;
      const said = [this.standing.at(-1)?.seq, text, images.map(({ file }) => file)];
      const answer = {
        seq,
        offset,
        turn: event.turn,
        question: text === undefined ? '' : JSON.stringify(said),
      };
      this.all.push(answer);
      this.standing.push(answer);
    }

    if (event.type === 'step.started' && this.latest)
      this.latest.model = { provider: event.provider, model: event.model };

    if (event.type === 'session.rewound' || event.type === 'rewind.undone') {
      const stands = ({ seq }: Answer): boolean => !isInRanges(this.state.rewound, seq);
      for (const answer of this.standing)
        if (!stands(answer)) answer.left = { from: event.seq, turn, todos, ended, rewound };
      this.standing = this.all.filter(stands);
    }
    if (event.type === 'turn.started') this.latest = this.standing.findLast(({ question }) => question);
  }
}
