import { Brain, ChevronDown, LoaderCircle, RefreshCw, ThumbsDown, ThumbsUp } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ReplyItem, SessionFrame } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { formatBytes, say, t } from '../app/language';
import { ModelPicker } from '../composer/model-picker';
import { IconButton } from '../controls/button';
import { CopyButton } from '../controls/copy-button';
import { beginAtLatest } from '../rewind/going-back';
import { Disclosure } from './disclosure';
import { Markdown } from './markdown';

interface Props {
  sessionId: string;
  reply: ReplyItem;
  session: SessionFrame;
  /** Leaves out the buttons under an answer. */
  isBare?: boolean;
}

export const Reply = observer(function Reply(props: Props): ReactElement {
  const { reply, session } = props;
  const isStreaming = reply.isStreaming && session.status === 'running';
  const draft = isStreaming ? reply.draft : undefined;
  const isThinking = isStreaming && !reply.text && !draft;
  const spinner = <LoaderCircle className="spin" />;

  return (
    <div className="reply">
      {reply.reasoning && (
        <Disclosure
          icon={isThinking ? spinner : <Brain />}
          summary={t(isThinking ? 'chat.thinking' : 'chat.reasoning')}
        >
          <p className="reasoning">{reply.reasoning}</p>
        </Disclosure>
      )}
      {isThinking && !reply.reasoning && (
        <p className="quiet-line">
          {spinner}
          {t('chat.working')}
        </p>
      )}
      {reply.text && <Markdown text={reply.text} isGrowing={isStreaming} />}
      {draft && (
        <p className="quiet-line">
          {spinner}
          <span>{say(draft.label)}</span>
          {draft.file && <code className="truncate call-subject">{visibleText(draft.file)}</code>}
          {draft.bytes > 0 && (
            <span className="call-progress">{t('chat.soFar', { size: formatBytes(draft.bytes) })}</span>
          )}
        </p>
      )}
      {reply.isAnswer && !props.isBare && <AnswerActions {...props} />}
    </div>
  );
});

/** For a mail or a document. Maths and diagrams are their source there too, which no editor garbles. */
async function richTextOf(markdown: string): Promise<string> {
  const { htmlOf, parse } = await import('../../core/markdown/html');
  return htmlOf(parse(markdown));
}

const AnswerActions = observer(function AnswerActions({ sessionId, reply, session }: Props): ReactElement {
  const current = session.ratings[reply.step];
  const canRegenerate =
    reply.turn === session.turn &&
    reply.turn > session.workflowTurn &&
    !session.isReadOnly &&
    !session.isElsewhere &&
    !session.isTour;

  return (
    <div className="reply-actions">
      <CopyButton text={reply.text} html={() => richTextOf(reply.text)} />
      {(['up', 'down'] as const).map((rating) => (
        <IconButton
          key={rating}
          icon={rating === 'up' ? ThumbsUp : ThumbsDown}
          label={t(`chat.rate.${rating}`)}
          aria-pressed={current === rating}
          onClick={() =>
            attempt(
              engine.call('session.rate', {
                id: sessionId,
                step: reply.step,
                rating: current === rating ? null : rating,
              }),
            )
          }
        />
      ))}
      {canRegenerate && (
        <IconButton
          icon={RefreshCw}
          label={t('rewind.action.regenerate')}
          onClick={() => attempt(beginAtLatest(sessionId, 'regenerate'))}
        />
      )}
      {canRegenerate && (
        <ModelPicker
          choice={{ provider: reply.provider, model: reply.model }}
          trigger={
            <IconButton icon={ChevronDown} className="reply-other-model" label={t('answers.withModel')} />
          }
          onChoose={(model) => attempt(beginAtLatest(sessionId, 'regenerate', model))}
        />
      )}
      <span className="truncate">
        {session.isTour ? t('tour.badge') : `${reply.model} · ${reply.provider}`}
      </span>
    </div>
  );
});
