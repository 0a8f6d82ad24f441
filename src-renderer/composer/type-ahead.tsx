import { observer } from 'mobx-react-lite';
import { useLayoutEffect, useRef, useState, type ReactElement } from 'react';
import { isTouch } from '../app/appearance';
import { focusOnArrival } from '../app/attention';
import { t } from '../app/language';
import { isKey } from '../controls/field';
import { draftOf, setTypedDraft } from '../drafts/message-drafts';

/**
 * While a session loads it has no message box, and this unseen one writes to that box's draft. It outstays the loading
 * until an input method has finished its word, which a move of the focus would break off.
 */
export const TypeAhead = observer(function TypeAhead(props: {
  id: string;
  isLoading: boolean;
}): ReactElement | null {
  const { id, isLoading } = props;
  const [isComposing, setComposing] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);

  useLayoutEffect(() => {
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
    if (!isTouch.get()) focusOnArrival(box.current);
  }, []);
  if (!isLoading && !isComposing) return null;

  return (
    <textarea
      id="type-ahead"
      ref={box}
      tabIndex={-1}
      aria-label={t('app.loading')}
      value={draftOf(id)}
      onChange={({ target }) => setTypedDraft(id, target.value)}
      onKeyDown={(event) => isKey(event, 'Enter') && !event.shiftKey && event.preventDefault()}
      onCompositionStart={() => setComposing(true)}
      onCompositionEnd={({ currentTarget }) => {
        setComposing(false);
        if (currentTarget.matches(':focus')) document.getElementById('message')?.focus();
      }}
    />
  );
});
