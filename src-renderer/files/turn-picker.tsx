import { History } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useEffectEvent, type ReactElement } from 'react';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';
import { Menu, MenuItem } from '../controls/menu';
import { Placeholder } from '../controls/placeholder';

interface Props {
  /** The session's. */
  id: string;
  turn: number | undefined;
  onChoose: (turn: number | undefined) => void;
  /** Called when the chosen turn has been rewound. The pane may be hidden then, and must stay so. */
  onRewound: () => void;
}

/** Chooses the turn after which a file or a page is shown, or none. */
export const TurnPicker = observer(function TurnPicker(props: Props): ReactElement {
  const trigger = (
    <IconButton
      icon={History}
      label={t('past.choose')}
      style={{ color: props.turn ? 'var(--accent)' : undefined }}
    />
  );
  return (
    <>
      <Menu trigger={trigger}>
        <Turns {...props} />
      </Menu>
      {props.turn && <UntilRewound {...props} />}
    </>
  );
});

/** A rewound turn's number is used again, and would then stand over the wrong version. */
const UntilRewound = observer(function UntilRewound({ id, turn, onRewound }: Props): null {
  const isGone = useView('pastTurns', id).state?.turns.every((each) => each.turn !== turn);
  const tell = useEffectEvent(onRewound);

  useEffect(() => {
    if (isGone) tell();
  }, [isGone]);
  return null;
});

/** Mounted only while the menu is open. */
const Turns = observer(function Turns({ id, turn: chosen, onChoose }: Props): ReactElement {
  const view = useView('pastTurns', id);
  const turns = view.state?.turns ?? [];

  return (
    <>
      <MenuItem label={t('past.onlyToday')} isChosen={!chosen} onSelect={() => onChoose(undefined)} />
      {turns.map(({ turn, text }) => (
        <MenuItem
          key={turn}
          label={t('past.afterTurn', { turn })}
          hint={text}
          isChosen={turn === chosen}
          onSelect={() => onChoose(turn)}
        />
      ))}
      {turns.length === 0 && <Placeholder view={view} empty={t('past.noTurns')} />}
    </>
  );
});
