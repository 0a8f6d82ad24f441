import './side-questions.css';
import { ArrowUp, MessageCircleQuestion, Square, X } from 'lucide-react';
import { runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, type KeyboardEvent, type ReactElement } from 'react';
import { attempt, focusComposer } from '../app/actions';
import { isTouch } from '../app/appearance';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { isKey } from '../controls/field';
import { useFollow } from '../controls/use-follow';
import { sessionKey } from '../drafts/message-drafts';
import { useDraft } from '../drafts/use-draft';
import { Exchange } from './exchange';
import { openedPanels, openSidePanel, SIDE_FIELD } from './side-state';

/** A session's side questions, above its message box. It takes the keyboard only when the user has opened it. */
export const SideQuestions = observer(function SideQuestions({ id }: { id: string }): ReactElement | null {
  const exchanges = useView('sideQuestions', id).state?.exchanges ?? [];
  const [text, setText, clearText] = useDraft(sessionKey(id, 'sideQuestion'), '');
  const { attach, toEnd } = useFollow();
  const asking = useAction();
  const latest = exchanges.at(-1)?.id;
  useEffect(toEnd, [toEnd, latest]);
  if (exchanges.length === 0 && text === '' && !openedPanels.has(id)) return null;

  const canAsk = text.trim() !== '' && !asking.isBusy;
  const ask = (): void =>
    asking.run(async () => {
      await engine.call('side.ask', { id, text });
      clearText();
    });

  const close = (): void => {
    runInAction(() => openedPanels.delete(id));
    clearText();
    asking.clear();
    attempt(engine.call('side.dismiss', { id }));
    requestAnimationFrame(focusComposer);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    // Escape closes only what holds nothing. Otherwise it goes back to the message box.
    if (isKey(event, 'Escape') && text === '' && exchanges.length === 0) close();
    else if (isKey(event, 'Escape')) document.getElementById('message')?.focus();
    else if (isKey(event, 'Enter') && !event.shiftKey && !isTouch.get()) {
      event.preventDefault();
      if (canAsk) ask();
    }
  };

  return (
    <section className="side-questions" aria-label={t('side.title')}>
      <header>
        <MessageCircleQuestion />
        <h2>{t('side.title')}</h2>
        <small className="truncate">{t('side.hint')}</small>
        <IconButton icon={X} label={t('side.close')} onClick={close} />
      </header>

      {exchanges.length > 0 && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
        <div className="side-exchanges" ref={attach} tabIndex={0}>
          <div>
            {exchanges.map((exchange) => (
              <Exchange key={exchange.id} id={id} exchange={exchange} />
            ))}
          </div>
        </div>
      )}

      {asking.problem && <ProblemCard problem={asking.problem} />}
      <div className="side-field">
        <textarea
          id={SIDE_FIELD}
          rows={Math.min(text.split('\n').length, 4)}
          aria-label={t('side.ask')}
          placeholder={t(exchanges.length > 0 ? 'side.followUp' : 'side.first')}
          value={text}
          onFocus={() => runInAction(() => openedPanels.add(id))}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
        {exchanges.some(({ status }) => status === 'answering') && (
          <IconButton
            icon={Square}
            label={t('side.stop')}
            onClick={() => attempt(engine.call('side.stop', { id }))}
          />
        )}
        <IconButton icon={ArrowUp} label={t('side.send')} disabled={!canAsk} onClick={ask} />
      </div>
    </section>
  );
});

/** Stands in the message box while a turn runs, which is when a question would otherwise have to wait. */
export const SideQuestionButton = observer(function SideQuestionButton({ id }: { id: string }): ReactElement {
  return <IconButton icon={MessageCircleQuestion} label={t('side.ask')} onClick={() => openSidePanel(id)} />;
});
