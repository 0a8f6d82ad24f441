import { Eye, FilePen, ShieldCheck, ShieldOff, Zap, type LucideIcon } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Mode } from '../../core/view-models/types';
import { t } from '../app/language';
import { Button } from '../controls/button';
import { Menu, MenuItem } from '../controls/menu';

const ICONS: Record<Mode, LucideIcon> = {
  plan: Eye,
  normal: ShieldCheck,
  edits: FilePen,
  auto: Zap,
  bypass: ShieldOff,
};

export const MODES = Object.keys(ICONS) as Mode[];

export const ModePicker = observer(function ModePicker(props: {
  mode: Mode;
  /** Where only some will do. */
  choices?: Mode[];
  onChoose: (mode: Mode) => void;
}): ReactElement {
  const name = t(`mode.${props.mode}`);
  const trigger = (
    <Button
      look="quiet"
      className={`is-minor mode-${props.mode}`}
      title={t('mode.label', { name })}
      icon={ICONS[props.mode]}
      aria-label={t('mode.label', { name })}
    >
      <span className="truncate">{name}</span>
    </Button>
  );

  return (
    <Menu trigger={trigger}>
      {(props.choices ?? MODES).map((mode) => (
        <MenuItem
          key={mode}
          icon={ICONS[mode]}
          label={t(`mode.${mode}`)}
          hint={t(`mode.${mode}.hint`)}
          isChosen={mode === props.mode}
          onSelect={() => props.onChoose(mode)}
        />
      ))}
    </Menu>
  );
});
