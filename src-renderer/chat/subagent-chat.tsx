import './subagent-chat.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement, ReactNode } from 'react';
import type { CallRow, ChatItem } from '../../core/view-models/types';
import { attempt } from '../app/actions';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Callout } from '../controls/callout';
import { Pages } from '../controls/pages';
import { Placeholder } from '../controls/placeholder';
import { needsPrice, PriceForm } from '../settings/price-form';
import { Markdown } from './markdown';
import { TurnEnding } from './turn-ending';

interface Props {
  id: string;
  /** A call line holds this view, and so cannot also be imported by it. */
  lineOf: (call: CallRow) => ReactElement;
}

/** What a subagent was asked, did and said, inside the call line that started it. */
export const SubagentChat = observer(function SubagentChat({ id, lineOf }: Props): ReactElement {
  const view = useView('session', id);
  const session = view.state;
  if (!session) return <Placeholder view={view} />;

  const why = session.ended?.problem?.message;
  return (
    <section className="subagent" aria-label={session.title}>
      <Pages count={session.pageCount} render={(page) => <Page id={id} page={page} lineOf={lineOf} />} />
      {needsPrice(why) ? <PriceForm message={why} /> : session.ended && <TurnEnding end={session.ended} />}
      {session.status === 'running' && !session.isElsewhere && (
        <Button onClick={() => attempt(engine.call('session.stop', { id }))}>{t('subagent.stop')}</Button>
      )}
    </section>
  );
});

const Page = observer(function Page({ id, page, lineOf }: Props & { page: number }): ReactElement {
  const view = useView('chat', `${id}/${page}`);
  if (!view.state) return <Placeholder view={view} />;

  const render = (item: ChatItem): ReactNode => {
    switch (item.kind) {
      case 'user':
        return (
          <p key={item.id} className="subagent-task">
            {item.text}
          </p>
        );
      case 'reply':
        return item.text.trim() && <Markdown key={item.id} text={item.text} isGrowing={item.isStreaming} />;
      case 'call':
        return lineOf(item);
      case 'warning':
        return <Callout key={item.id} tone="warn" text={say(item.message)} />;
      default:
        return null;
    }
  };

  return <>{view.state.items.map(render)}</>;
});
