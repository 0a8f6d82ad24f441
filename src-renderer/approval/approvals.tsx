import './approval.css';
import { Hand } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { visibleText } from '../../resources/translations/visible-text';
import { focusComposer } from '../app/actions';
import { t } from '../app/language';
import { settings, useView } from '../app/use-view';
import { Button } from '../controls/button';
import { sessionKey } from '../drafts/message-drafts';
import { useDraftsOf } from '../drafts/use-draft';
import { PlanCard } from './plan-card';
import { ReviewCard } from './review-card';

/** Pinned above the composer, where scrolling cannot hide it. It shows the oldest request. */
export const Approvals = observer(function Approvals(props: {
  id: string;
  folder: string | null;
}): ReactElement | null {
  const { id, folder } = props;
  const all = useView('approvals', id).state?.pending;
  const pending = all?.[0];
  const [reviewed, setReviewed] = useState<string>();
  useDraftsOf(
    sessionKey(id, 'approval'),
    all?.map(({ request }) => request.id),
  );
  if (!pending) return null;

  const { request, isDeferred } = pending;
  const draftKey = sessionKey(id, 'approval', request.id);
  if (request.card.view === 'plan')
    return <PlanCard key={request.id} request={request} draftKey={draftKey} />;

  // The dialog that is asking may be on another screen. Whichever is answered first closes the other.
  if (isDeferred || !settings.state?.isDesktop || reviewed === request.id)
    return <ReviewCard key={request.id} request={request} draftKey={draftKey} folder={folder} />;

  return (
    <output className="approval-bar">
      <Hand className="tone-warn" />
      <span>{t('approval.waiting')}</span>
      {request.subagent && <span className="truncate muted">{visibleText(request.subagent)}</span>}
      <code className="truncate">{visibleText(request.card.subject || request.card.tool)}</code>
      <span className="spacer" />
      <Button
        onClick={() => {
          setReviewed(request.id);
          focusComposer();
        }}
      >
        {t('approval.review')}
      </Button>
    </output>
  );
});
