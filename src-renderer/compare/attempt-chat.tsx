import { observer } from 'mobx-react-lite';
import type { ReactElement, ReactNode } from 'react';
import type { Attempt, ChatItem, SessionFrame } from '../../core/view-models/types';
import { say, t } from '../app/language';
import { useView } from '../app/use-view';
import { CallLine } from '../chat/call-line';
import { Countdown } from '../chat/countdown';
import { PlaceContext } from '../chat/place';
import { Reply } from '../chat/reply';
import { Callout } from '../controls/callout';
import { Pages } from '../controls/pages';
import { Placeholder } from '../controls/placeholder';
import { useFollow } from '../controls/use-follow';

/** What an attempt did and said. Its log starts with the conversation so far, which is left out. */
export const AttemptChat = observer(function AttemptChat({ attempt }: { attempt: Attempt }): ReactElement {
  const view = useView('session', attempt.session);
  const session = view.state;

  // A finished answer is read from its start.
  const { attach } = useFollow({ isHeld: attempt.runningSince === null });

  return (
    // A link to a file would open the user's own version of it, and not this attempt's.
    <PlaceContext value={undefined}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, also from the keyboard */}
      <div className="attempt-scroll" ref={attach} tabIndex={0}>
        <div className="attempt-chat">
          {attempt.steps === 0 && (attempt.status === 'waiting' || attempt.status === 'failed') && (
            <p className="muted">{t(`board.status.${attempt.status}`)}</p>
          )}
          {session ? (
            <Pages
              count={session.pageCount - attempt.page}
              render={(page) => <Page attempt={attempt} page={attempt.page + page} session={session} />}
            />
          ) : (
            <Placeholder view={view} />
          )}
          {session?.wait && <Countdown key={session.wait.until} wait={session.wait} />}
        </div>
      </div>
    </PlaceContext>
  );
});

const Page = observer(function Page(props: {
  attempt: Attempt;
  page: number;
  session: SessionFrame;
}): ReactElement {
  const { attempt, page, session } = props;
  const view = useView('chat', `${attempt.session}/${page}`);
  if (!view.state) return <Placeholder view={view} />;

  const { items } = view.state;
  const start = items.findIndex((item) => 'turn' in item && (item.turn ?? 0) >= attempt.turn);

  const render = (item: ChatItem): ReactNode => {
    switch (item.kind) {
      case 'reply':
        return (
          (item.isStreaming || item.text.trim() || item.reasoning) && (
            <Reply key={item.id} sessionId={attempt.session} reply={item} session={session} isBare />
          )
        );
      case 'call':
        return <CallLine key={item.id} sessionId={attempt.session} call={item} />;
      case 'warning':
        return <Callout key={item.id} tone="warn" text={say(item.message)} />;
      default:
        return null;
    }
  };
  return <>{start !== -1 && items.slice(start).map(render)}</>;
});
