import './question.css';
import { MessageCircleQuestion } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { type ReactElement } from 'react';
import type { Question, QuestionAnswer } from '../../core/view-models/types';
import { focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { isKey } from '../controls/field';
import type { DraftKey } from '../drafts/draft-store';
import { sessionKey } from '../drafts/message-drafts';
import { isNamedLikeKey, useDraft, useDraftsOf } from '../drafts/use-draft';
import { ExpiryNote } from './expiry-note';
import { FormCard } from './form-card';
import { useIsArmed } from './use-answer';

/** The model's question, pinned above the composer. It never takes the focus. */
export const Questions = observer(function Questions({ id }: { id: string }): ReactElement | null {
  const pending = useView('questions', id).state?.pending;
  const question = pending?.[0];
  useDraftsOf(
    sessionKey(id, 'question'),
    pending?.map((each) => each.id),
  );

  if (!question) return null;

  const props = { question, draftKey: sessionKey(id, 'question', question.id) };
  return question.form ? (
    <FormCard key={question.id} {...props} form={question.form} />
  ) : (
    <QuestionCard key={question.id} {...props} />
  );
});

const QuestionCard = observer(function QuestionCard({
  question,
  draftKey,
}: {
  question: Question;
  draftKey: DraftKey;
}): ReactElement {
  const { id, allowsSeveral, phrases } = question;
  const options = phrases?.options.map(say) ?? question.options;
  const [chosen, setChosen] = useDraft<number[]>([...draftKey, 'chosen'], []);
  const [text, setText] = useDraft([...draftKey, 'text'], '', () => isNamedLikeKey(question.text));
  const { run, problem } = useAction();
  const isArmed = useIsArmed();

  const canSend = chosen.length > 0 || text.trim() !== '';
  const textLabel = t(options.length > 0 ? 'question.other' : 'question.text');
  const send = (answer: QuestionAnswer): void =>
    run(() => engine.call('question.answer', { id, answer }).then(focusComposer));

  const choose = (index: number, isOn: boolean): void => {
    const others = allowsSeveral ? chosen.filter((other) => other !== index) : [];
    setChosen(isOn ? [...others, index] : others);
  };
  // A radio button cannot be cleared, so words in its place must do that.
  const write = (words: string): void => {
    if (!allowsSeveral) setChosen([]);
    setText(words);
  };

  return (
    <section className="review question" aria-label={t('question.title')}>
      <header role="alert">
        <MessageCircleQuestion className="tone-busy" />
        <h2>{t(phrases ? 'question.own' : 'question.waiting')}</h2>
        {allowsSeveral && options.length > 1 && <span className="muted">{t('question.several')}</span>}
        <ExpiryNote at={question.expiresAt} />
      </header>

      <div className="review-scroll">
        <fieldset>
          <legend>{phrases ? say(phrases.text) : question.text}</legend>
          {options.map((option, index) => (
            <label key={option}>
              <input
                type={allowsSeveral ? 'checkbox' : 'radio'}
                name={id}
                checked={chosen.includes(index)}
                onChange={({ target }) => choose(index, target.checked)}
              />
              {option}
            </label>
          ))}
        </fieldset>
      </div>
      {problem && <Callout tone="bad" text={say(problem.message)} />}

      <footer>
        {phrases ? (
          <span className="spacer" />
        ) : (
          <input
            className="input"
            aria-label={textLabel}
            placeholder={textLabel}
            value={text}
            onChange={({ target }) => write(target.value)}
            onKeyDown={(event) => isKey(event, 'Enter') && canSend && send({ chosen, text })}
          />
        )}
        <div className="review-buttons">
          {!phrases && (
            <Button disabled={!isArmed} onClick={() => send({})}>
              {t('question.skip')}
            </Button>
          )}
          <Button look="primary" disabled={!canSend} onClick={() => send({ chosen, text })}>
            {t('question.send')}
          </Button>
        </div>
      </footer>
    </section>
  );
});
