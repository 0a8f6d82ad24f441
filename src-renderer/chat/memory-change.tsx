import './memory-change.css';
import { BookMarked } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ChatItem } from '../../core/view-models/types';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';

/** A memory that the session saved or forgot. The memory as it is now says whether that can still be undone. */
export const MemoryChange = observer(function MemoryChange(props: {
  change: Extract<ChatItem, { kind: 'memory' }>;
}): ReactElement {
  const { place, name, readers, before, after, saved } = props.change;
  const versions = useView('memoryVersions', place).state?.versions;
  const { run, isBusy, problem } = useAction();

  const now = versions && (versions.find(([each]) => each === name)?.[1] ?? null);
  const done = before === null ? 'saved' : 'replaced';
  const title = t(`memory.change.${saved ? done : 'forgot'}`, { readers: t(`memory.readers.${readers}`) });

  return (
    <section className="memory-change" aria-label={`${title}: ${visibleLine(name)}`}>
      <BookMarked />
      <div className={now === before ? 'is-undone' : undefined}>
        <small>{`${title} · ${visibleLine(name)}`}</small>
        {saved && !saved.body.startsWith(saved.description) && <p>{visibleLine(saved.description)}</p>}
        {saved && <p>{visibleText(saved.body).replace(/\n\s*\n/g, '\n')}</p>}
      </div>
      {now === after && (
        <Button
          disabled={isBusy}
          onClick={() => run(() => engine.call('memory.undo', { place, name, before, after }))}
        >
          {t('action.undo')}
        </Button>
      )}
      <output>
        {versions && now !== after && t(now === before ? 'memory.change.undone' : 'memory.change.since')}
      </output>
      {problem && <ProblemCard problem={problem} />}
    </section>
  );
});
