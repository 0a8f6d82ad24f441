import { MessageSquare, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { KeyboardEvent, ReactElement } from 'react';
import { visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { folderName, t } from '../app/language';
import { useAction } from '../app/use-action';
import { placeName } from '../code/passage-text';
import { Button, IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { isKey } from '../controls/field';
import { commentsOf, isAt, setComment, type Comment, type LinePlace } from './review-state';

/** Enough to find the line by, also in a minified file. */
const MAX_QUOTE = 300;

interface Props {
  id: string;
  place: LinePlace;
  isEditing: boolean;
  onEdit: (place: LinePlace | null) => void;
}

export const LineComment = observer(function LineComment({
  id,
  place,
  isEditing,
  onEdit,
}: Props): ReactElement | null {
  const text = commentsOf(id).find((comment) => isAt(comment, place))?.text ?? '';
  if (!text && !isEditing) return null;

  const finish = (): void => {
    setComment(id, place, text.trim());
    onEdit(null);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isKey(event, 'Escape') && (!isKey(event, 'Enter') || event.shiftKey)) return;

    event.preventDefault();
    const row = event.currentTarget.parentElement?.previousElementSibling;
    row?.querySelector<HTMLElement>('button.line-number')?.focus();
    finish();
  };

  return (
    <div className={`line-comment line-comment-${place.side}`}>
      <textarea
        ref={isEditing ? takeFocus : undefined}
        className="input"
        rows={Math.max(2, text.split('\n').length)}
        aria-label={t('comments.label')}
        placeholder={t('comments.placeholder')}
        value={text}
        onChange={(event) => setComment(id, place, event.target.value)}
        onFocus={() => onEdit(place)}
        onBlur={finish}
        onKeyDown={onKeyDown}
      />
    </div>
  );
});

function takeFocus(box: HTMLTextAreaElement | null): void {
  box?.focus();
}

/** Every comment that waits, also on a line that has since gone, and the button that sends them as one message. */
export const CommentTray = observer(function CommentTray(props: {
  id: string;
  isWorking: boolean;
  onSent?: () => void;
}): ReactElement | null {
  const { id, isWorking, onSent } = props;
  const action = useAction();
  const comments = commentsOf(id).filter(({ text }) => text.trim());
  if (comments.length === 0) return null;

  const send = async (): Promise<void> => {
    const text = [t('comments.opening'), ...comments.map(describe)].join('\n\n');
    await engine.call('session.message', { id, text });
    for (const sent of commentsOf(id).filter((comment) => comments.includes(comment)))
      setComment(id, sent, '');
    onSent?.();
  };

  return (
    <div className="changes-foot comment-tray">
      <ul aria-label={t('comments.title')}>
        {comments.map((comment, index) => {
          const where = `${visibleText(folderName(comment.name))}:${comment.where ? placeName(comment.where) : comment.line}`;
          return (
            <li key={index}>
              <code className="truncate muted">{where}</code>
              <span className="truncate">{comment.text}</span>
              <IconButton
                icon={X}
                label={t('comments.remove', { where })}
                onClick={() => setComment(id, comment, '')}
              />
            </li>
          );
        })}
      </ul>
      {action.problem && <ProblemCard problem={action.problem} />}
      <Button look="primary" icon={MessageSquare} disabled={action.isBusy} onClick={() => action.run(send)}>
        {t(isWorking ? 'comments.queue' : 'comments.send', { count: comments.length })}
      </Button>
    </div>
  );
});

function describe(comment: Comment): string {
  return `${addressOf(comment)}\n> ${comment.quote.trim().slice(0, MAX_QUOTE)}\n${comment.text.trim()}`;
}

function addressOf({ name, side, line, where }: Comment): string {
  if (where)
    return t(side === 'old' ? 'documents.removedAt' : 'quoted.in', { name, place: placeName(where) });
  return side === 'old' ? t('comments.removedLine', { name, line }) : `${name}:${line}`;
}
