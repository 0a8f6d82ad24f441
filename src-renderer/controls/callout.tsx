import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement, ReactNode } from 'react';
import type { Problem } from '../../core/view-models/types';
import { openSettings } from '../app/actions';
import { ui, updateUi } from '../app/client-state';
import { say, t } from '../app/language';
import { Button } from './button';

const ICONS = { info: Info, warn: TriangleAlert, bad: CircleAlert };

interface Props {
  tone: keyof typeof ICONS;
  text: string;
  /** Buttons that help. */
  children?: ReactNode;
}

export function Callout({ tone, text, children }: Props): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={`callout callout-${tone}`} role={tone === 'bad' ? 'alert' : 'note'}>
      <Icon />
      <p>{text}</p>
      <div className="callout-actions">{children}</div>
    </div>
  );
}

/** A failure, with its cause and the button for its remedy. */
export const ProblemCard = observer(function ProblemCard(props: {
  problem: Problem;
  children?: ReactNode;
}): ReactElement {
  const { message, remedy } = props.problem;

  return (
    <Callout tone="bad" text={say(message)}>
      {remedy === 'settings' && !ui.settingsTab && (
        <Button onClick={openSettings}>{t('action.openSettings')}</Button>
      )}
      {remedy === 'folder' && (
        <Button onClick={() => updateUi({ isChoosingFolder: true })}>{t('folder.choose')}</Button>
      )}
      {props.children}
    </Callout>
  );
});
