import { ChevronLeft, ChevronRight } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, type MouseEvent, type ReactElement, type ReactNode } from 'react';
import type { AnswerChoice, ChatItem, SessionFrame } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Markdown } from '../chat/markdown';
import { TurnEnding } from '../chat/turn-ending';
import { Button, IconButton } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { CopyButton } from '../controls/copy-button';
import { Placeholder } from '../controls/placeholder';
import { StatusIcon } from '../controls/status-icon';
import { LEAVE_END } from '../controls/use-follow';
import { begin } from './going-back';
import { showAnswer, shownAnswers } from './shown-answer';

interface Props {
  id: string;
  choice: AnswerChoice;
  session: SessionFrame;
}

/** It stands above the answer, so that it stays under the pointer however long each answer is. */
export const AnswerPager = observer(function AnswerPager(props: Props): ReactElement {
  const { id } = props;
  const { turn, current, answers } = props.choice;
  const shown = shownAnswers.get(id);
  const seq = shown?.turn === turn ? shown.answer : current;
  const index = answers.findIndex((answer) => answer.seq === seq);
  const { model } = answers[index] ?? {};

  // What is not on screen must never be what the next message follows.
  useEffect(
    () => () => {
      if (shownAnswers.get(id)?.turn === turn) showAnswer(id, undefined);
    },
    [id, turn, current, props.session.turn],
  );

  const arrow = (step: -1 | 1): ReactElement => {
    const next = answers[index + step];
    const turnPage = ({ currentTarget }: MouseEvent): void => {
      if (!next) return;
      currentTarget.closest('.chat')?.dispatchEvent(new Event(LEAVE_END));
      showAnswer(id, next.seq === current ? undefined : { turn, answer: next.seq });
    };
    // A disabled button would drop the keyboard's focus at the last page.
    return (
      <IconButton
        icon={step < 0 ? ChevronLeft : ChevronRight}
        label={t(step < 0 ? 'answers.previous' : 'answers.next')}
        aria-disabled={!next}
        onClick={turnPage}
      />
    );
  };

  return (
    <>
      <nav className="answer-pager" aria-label={t('answers.title')}>
        {arrow(-1)}
        <output aria-label={t('answers.position', { number: index + 1, count: answers.length })}>
          {index + 1} / {answers.length}
        </output>
        {arrow(1)}
        {model && <span className="truncate">{`${model.model} · ${model.provider}`}</span>}
      </nav>
      {seq !== current && <OtherAnswer {...props} seq={seq} />}
    </>
  );
});

/** The style sheet hides the rest of the chat after it, since that follows another answer. */
const OtherAnswer = observer(function OtherAnswer(props: Props & { seq: number }): ReactElement {
  const { id, choice, session, seq } = props;
  const view = useView('otherAnswer', `${id}/${seq}`);
  const action = useAction();
  const { items = [], laterMessages = 0, changedFiles = false } = view.state ?? {};
  const isFree = session.status !== 'running' && session.status !== 'waiting' && !session.isReadOnly;

  const notes = [
    t('answers.looking'),
    changedFiles && t('answers.changedFiles'),
    laterMessages > 0 && t('answers.later', { count: laterMessages }),
  ];
  const goOn = (): Promise<void> =>
    begin({
      purpose: 'answer',
      id,
      turn: choice.turn,
      answer: seq,
      title: session.title,
      message: { text: '', images: [] },
    });

  return (
    <div className="other-answer">
      {view.state ? items.map(renderItem) : <Placeholder view={view} />}
      {view.state && (
        <Callout tone="info" text={notes.filter(Boolean).join(' ')}>
          <Button look="primary" disabled={!isFree || action.isBusy} onClick={() => action.run(goOn)}>
            {t('answers.goOn')}
          </Button>
        </Callout>
      )}
      {action.problem && <ProblemCard problem={action.problem} />}
    </div>
  );
});

function renderItem(item: ChatItem): ReactNode {
  switch (item.kind) {
    case 'reply':
      return (
        item.text.trim() && (
          <div key={item.id} className="reply">
            <Markdown text={item.text} isGrowing={false} />
            {item.isAnswer && (
              <div className="reply-actions">
                <CopyButton text={item.text} />
              </div>
            )}
          </div>
        )
      );
    case 'call':
      return (
        <p key={item.id} className="quiet-line">
          <StatusIcon status={item.status} />
          <span>{say(item.card.label)}</span>
          <code className="truncate call-subject">{visibleText(item.card.subject)}</code>
        </p>
      );
    case 'user':
      return (
        <div key={item.id} className="user-message">
          <p>{item.text}</p>
        </div>
      );
    case 'end':
      return <TurnEnding key={item.id} end={item} />;
    default:
      return null;
  }
}
