import { Timer } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { expiryOf } from '../../resources/translations/approval-wording';
import { language, say } from '../app/language';

/** For a card's header: when the request times out, if it does. */
export const ExpiryNote = observer(function ExpiryNote({ at }: { at?: number }): ReactElement | null {
  if (at === undefined) return null;

  return (
    <p className="review-asker">
      <Timer />
      {say(expiryOf(at, language()))}
    </p>
  );
});
