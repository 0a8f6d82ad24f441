import { MousePointerClick } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react';
import { withPageData } from '../../resources/translations/page-data';
import { visibleLine } from '../../resources/translations/visible-text';
import { isTouch } from '../app/appearance';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { isKey } from '../controls/field';
import { useDraft } from '../drafts/use-draft';
import { commentKey, pickedIn, putPicked, type Picked } from './comment-draft';
import type { Page } from './page';

/** Lies over the foot of the page, so that the page keeps its size while the user points at it. */
export const CommentBox = observer(function CommentBox({ page }: { page: Page }): ReactElement | null {
  const { id, isPicking } = page;
  const picked = pickedIn(id);
  const [text, setText, clearText] = useDraft(commentKey(id, 'text'), '');
  const action = useAction();
  const field = useRef<HTMLTextAreaElement>(null);

  // Only the user's own pick moves the keyboard here: the page has it then.
  const pick = picked && picked.selector + String(picked.picture === undefined);
  useEffect(() => {
    if (document.activeElement?.matches('.preview iframe')) field.current?.focus();
  }, [pick]);

  const close = (): void => {
    const hadFocus = document.activeElement?.closest('.preview-foot');
    page.setPicking(false);
    putPicked(id, undefined);
    if (hadFocus) document.querySelector<HTMLElement>('.preview-comment-button')?.focus();
  };

  if (!picked) {
    return isPicking ? (
      <div className="preview-foot preview-hint">
        <MousePointerClick className="tone-busy" />
        <output>
          {visibleLine(page.pointing) || t(isTouch.get() ? 'preview.tapHint' : 'preview.pickHint')}
        </output>
        <Button look="quiet" onClick={close}>
          {t('action.cancel')}
        </Button>
      </div>
    ) : null;
  }

  const canSend = text.trim() !== '' && !action.isBusy;
  const send = (): void =>
    action.run(async () => {
      await engine.call('session.message', { id, ...messageAbout(picked, text) });
      clearText();
      close();
    });

  const onKeyDown = (event: KeyboardEvent): void => {
    const sends = isKey(event, 'Enter') && !event.shiftKey && !isTouch.get();
    if (!sends && !isKey(event, 'Escape')) return;

    event.preventDefault();
    if (!sends) close();
    else if (canSend) send();
  };

  return (
    <div className="preview-foot preview-comment">
      <header>
        {picked.picture && <img src={picked.picture} alt={t('preview.picture')} />}
        <span>
          <code className="truncate">{visibleLine(picked.selector)}</code>
          <small className="truncate muted">{visibleLine(picked.text)}</small>
        </span>
      </header>
      <textarea
        ref={field}
        className="input"
        rows={2}
        aria-label={t('preview.commentLabel')}
        placeholder={t('preview.commentPlaceholder')}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {action.problem && <ProblemCard problem={action.problem} />}
      <footer>
        <Button look="quiet" onClick={() => (clearText(), close())}>
          {t('action.cancel')}
        </Button>
        <Button look="primary" disabled={!canSend} onClick={send}>
          {t('preview.sendComment')}
        </Button>
      </footer>
    </div>
  );
});

function messageAbout(
  picked: Picked,
  comment: string,
): { text: string; images: { name: string; data: string }[] } {
  const { page, at, selector, text, html, viewport, picture } = picked;
  const facts = Object.entries({ Page: at, Viewport: viewport, Selector: selector, Text: text, HTML: html });

  return {
    text: withPageData(
      `${t('preview.commentOpening', { page })}\n${comment.trim()}`,
      facts.filter(([, value]) => value).map(([name, value]) => `${name}: ${visibleLine(value)}`),
    ),
    images: picture ? [{ name: 'element.png', data: picture.slice(picture.indexOf(',') + 1) }] : [],
  };
}
