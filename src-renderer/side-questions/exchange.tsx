import { TextCursorInput } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { SideExchange } from '../../core/view-models/types';
import { attempt, focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { Markdown } from '../chat/markdown';
import { Button, IconButton } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { CopyButton } from '../controls/copy-button';
import { StatusIcon } from '../controls/status-icon';
import { draftOf, setDraft } from '../drafts/message-drafts';

export const Exchange = observer(function Exchange({
  id,
  exchange,
}: {
  id: string;
  exchange: SideExchange;
}): ReactElement {
  const { question, answer, status, problem, isShortened } = exchange;
  const isAnswering = status === 'answering';

  const retry = (
    <Button onClick={() => attempt(engine.call('side.ask', { id, text: question, replaces: exchange.id }))}>
      {t('action.retry')}
    </Button>
  );
  const putInBox = (): void => {
    setDraft(id, [draftOf(id).trimEnd(), answer].filter(Boolean).join('\n\n'));
    focusComposer();
  };

  return (
    <article className="side-exchange" aria-busy={isAnswering}>
      <p className="side-asked">{question}</p>
      {answer && <Markdown text={answer} isGrowing={isAnswering} />}

      {isAnswering && !answer && (
        <output className="quiet-line">
          <StatusIcon status="running" />
          {t('side.answering')}
        </output>
      )}
      {problem && <ProblemCard problem={problem}>{retry}</ProblemCard>}
      {status === 'stopped' && (
        <Callout tone="info" text={t('side.stopped')}>
          {retry}
        </Callout>
      )}

      {answer && !isAnswering && (
        <footer>
          <CopyButton text={answer} />
          <IconButton icon={TextCursorInput} label={t('side.use')} onClick={putInBox} />
          {isShortened && <small>{t('side.shortened')}</small>}
        </footer>
      )}
    </article>
  );
});
