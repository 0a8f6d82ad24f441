import { Brain } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Effort } from '../../core/view-models/types';
import { t } from '../app/language';
import { Button } from '../controls/button';
import { Menu, MenuItem } from '../controls/menu';

const EFFORTS: Effort[] = ['off', 'low', 'medium', 'high'];

interface Props {
  effort: Effort | null;
  /** The config's, which holds while the session has none. */
  usual: Effort | null;
  onChoose: (effort: Effort | null) => void;
}

export const EffortPicker = observer(function EffortPicker({ effort, usual, onChoose }: Props): ReactElement {
  const level = effort ?? usual;
  const label = t('effort.label', { name: t(`effort.${level ?? 'usual'}`) });
  const trigger = (
    <Button look="quiet" className="is-minor" icon={Brain} aria-label={label} title={label}>
      {level && <span className="truncate">{t(`effort.${level}`)}</span>}
    </Button>
  );

  return (
    <Menu trigger={trigger}>
      <MenuItem
        label={t('effort.usual')}
        hint={t(usual ? `effort.${usual}` : 'effort.usual.hint')}
        isChosen={!effort}
        onSelect={() => onChoose(null)}
      />
      {EFFORTS.map((option) => (
        <MenuItem
          key={option}
          label={t(`effort.${option}`)}
          isChosen={option === effort}
          onSelect={() => onChoose(option)}
        />
      ))}
    </Menu>
  );
});
