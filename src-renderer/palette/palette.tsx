import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { translate } from '../../resources/translations';
import { openSession } from '../app/actions';
import { engine } from '../app/connection';
import { folderName, t } from '../app/language';
import { useAnswerTo } from '../app/use-answer-to';
import { Placeholder } from '../controls/placeholder';
import { ACTIONS, isAvailable, runAction, showSheet } from './action-table';
import { keysOf } from './keys';
import { SearchSheet, type Entry } from './search-sheet';
import { Keys } from './sheet';

export const Palette = observer(function Palette(): ReactElement {
  const [text, setText] = useState('');
  const found = useAnswerTo(text, () => engine.call('palette.sessions', { text }));

  const words = text.toLowerCase().split(/\s+/);
  const fits = (name: string): boolean => words.every((word) => name.toLowerCase().includes(word));

  // The answer to the last keystroke may still be on its way, and Enter must not open what no longer fits.
  const sessions = (found.state ?? []).filter(({ title }) => fits(title)).map(sessionEntry);
  const entries = [...actionEntries(fits), ...sessions];

  return (
    <SearchSheet
      label={t('palette.title')}
      hint={t('palette.search')}
      text={text}
      entries={entries}
      onType={setText}
    >
      {(entries.length === 0 || found.failure) && <Placeholder view={found} empty={t('palette.empty')} />}
    </SearchSheet>
  );
});

/** English names work in every language, so that nobody has to switch input method for a command. */
function actionEntries(fits: (name: string) => boolean): Entry[] {
  return ACTIONS.filter((action) => action.id !== 'palette' && isAvailable(action))
    .filter(({ label }) => fits(`${t(label)} ${translate('en', { key: label })}`))
    .map((action) => {
      const keys = keysOf(action);
      return {
        id: `action-${action.id}`,
        group: t('palette.actions'),
        label: t(action.label),
        aside: keys && <Keys keys={keys} />,
        run: () => runAction(action),
      };
    });
}

function sessionEntry({
  id,
  title,
  workspace,
}: {
  id: string;
  title: string;
  workspace: string | null;
}): Entry {
  return {
    id: `session-${id}`,
    group: t('palette.sessions'),
    label: title || t('sidebar.untitled'),
    aside: workspace && <span className="muted truncate">{folderName(workspace)}</span>,
    run: () => {
      showSheet(null);
      openSession(id);
    },
  };
}
