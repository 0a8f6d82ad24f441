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
  /** The least width of a column. */
  narrowest?: number;
  /** Stands beside the attempt's name. */
  tools?: (each: Numbered) => ReactNode;
  children: (each: Numbered) => ReactNode;
}

/** A column for each attempt, or a tab for each where columns would be too narrow to read. */
export const SideBySide = observer(function SideBySide(props: Props): ReactElement {
  const { attempts, width, narrowest = NARROWEST_COLUMN, tools, children } = props;
  const [tab, setTab] = useState('1');
  const all = attempts.map((attempt, index) => ({ attempt, number: index + 1 }));

  if (width >= attempts.length * narrowest) {
    return (
      <div className="attempt-columns">
        {all.map((each) => (
          <section key={each.number} className="attempt" aria-label={labelOf(each)}>
            <header>
              <AttemptName {...each} />
              {tools?.(each)}
            </header>
            {children(each)}
          </section>
        ))}
      </div>
    );
  }

  const shown = all[Number(tab) - 1];
  return (
    <Tabs.Root className="attempt-tabs" value={tab} onValueChange={setTab}>
      <header>
        <Tabs.List aria-label={t('board.attempts')}>
          {all.map((each) => (
            <Tabs.Trigger key={each.number} value={String(each.number)} aria-label={labelOf(each)}>
              <AttemptName {...each} />
              <AttemptIcon attempt={each.attempt} />
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {shown && tools?.(shown)}
      </header>
      {all.map((each) => (
        <Tabs.Content key={each.number} value={String(each.number)} className="attempt" tabIndex={-1}>
          {children(each)}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
});
