import { observer } from 'mobx-react-lite';
import { Tabs } from 'radix-ui';
import { useState, type ReactElement, type ReactNode } from 'react';
import type { Attempt } from '../../core/view-models/types';
import { t } from '../app/language';
import { AttemptIcon, AttemptName, labelOf, type Numbered } from './attempt-facts';

/** About 35 letters of prose to a line. */
const NARROWEST_COLUMN = 240;

interface Props {
  attempts: Attempt[];
  width: number;
  /** Stands beside the attempt's name, or under the tabs. */
  facts?: (each: Numbered) => ReactNode;
  children: (each: Numbered) => ReactNode;
}

/** A column for each attempt, or a tab for each where columns would be too narrow to read. */
export const SideBySide = observer(function SideBySide(props: Props): ReactElement {
  const { attempts, width, facts, children } = props;
  const [tab, setTab] = useState('1');
  const all = attempts.map((attempt, index) => ({ attempt, number: index + 1 }));

  if (width >= attempts.length * NARROWEST_COLUMN) {
    return (
      <div className="attempt-columns">
        {all.map((each) => (
          <section key={each.number} className="attempt" aria-label={labelOf(each)}>
            <header>
              <AttemptName {...each} />
              {facts?.(each)}
            </header>
            {children(each)}
          </section>
        ))}
      </div>
    );
  }

  return (
    <Tabs.Root className="attempt-tabs" value={tab} onValueChange={setTab}>
      <Tabs.List aria-label={t('board.attempts')}>
        {all.map((each) => (
          <Tabs.Trigger key={each.number} value={String(each.number)} aria-label={labelOf(each)}>
            <AttemptName {...each} />
            <AttemptIcon attempt={each.attempt} />
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {all.map((each) => (
        <Tabs.Content key={each.number} value={String(each.number)} className="attempt" tabIndex={-1}>
          <header>
            <AttemptName {...each} />
            {facts?.(each)}
          </header>
          {children(each)}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
});
