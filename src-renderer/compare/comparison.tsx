import './comparison.css';
import './scoreboard.css';
import './attempts.css';
import { Columns2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, type ReactElement } from 'react';
import type { Comparison, SessionFrame } from '../../core/view-models/types';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Disclosure } from '../chat/disclosure';
import { Placeholder } from '../controls/placeholder';
import { useWidth } from '../files/use-width';
import { AttemptChat } from './attempt-chat';
import { OpenComparison } from './open-comparison';
import { Scoreboard } from './scoreboard';
import { SideBySide } from './side-by-side';

interface Props {
  id: string;
  turn: number;
  session: SessionFrame;
}

/** Follows the message that went to several models. Once it is settled, it is one quiet line. */
export const ComparisonItem = observer(function ComparisonItem({ id, turn, session }: Props): ReactElement {
  const view = useView('comparison', `${id}/${turn}`);
  const comparison = view.state;
  if (!comparison) return <Placeholder view={view} />;

  const { status, attempts } = comparison;
  if (status !== 'kept' && status !== 'discarded')
    return <OpenComparison id={id} comparison={comparison} session={session} />;

  const count = attempts.length;
  const kept = attempts.find(({ isKept }) => isKept);
  const summary = kept
    ? t(comparison.hasFolder ? 'board.keptAttempt' : 'board.keptAnswer', { model: kept.model, count })
    : t('board.keptNone', { count });

  return (
    <Disclosure icon={<Columns2 />} summary={<span className="truncate">{summary}</span>}>
      <PastComparison comparison={comparison} />
    </Disclosure>
  );
});

/** The copies have gone by now, and the figures and the chats remain. */
const PastComparison = observer(function PastComparison({
  comparison,
}: {
  comparison: Comparison;
}): ReactElement {
  const room = useRef<HTMLDivElement>(null);
  const width = useWidth(room);

  return (
    <div ref={room} className="comparison-past">
      <Scoreboard
        comparison={comparison}
        action={({ attempt }) => attempt.isKept && <span className="badge">{t('board.kept')}</span>}
      />
      <SideBySide attempts={comparison.attempts} width={width}>
        {({ attempt }) => <AttemptChat attempt={attempt} />}
      </SideBySide>
    </div>
  );
});
