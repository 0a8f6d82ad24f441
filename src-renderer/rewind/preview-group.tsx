import {
  Ban,
  EyeOff,
  FileInput,
  FileMinus,
  History,
  ShieldCheck,
  SquareTerminal,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { RewindGroup } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { formatNumber, t } from '../app/language';
import type { Choice } from './going-back';

const ICONS: Record<RewindGroup['kind'], LucideIcon> = {
  edited: TriangleAlert,
  uncertain: TriangleAlert,
  restore: History,
  remove: FileMinus,
  move: FileInput,
  lost: Ban,
  damaged: Ban,
  blocked: Ban,
  needed: ShieldCheck,
  leftOut: EyeOff,
  commands: SquareTerminal,
};

interface Props {
  group: RewindGroup;
  choice: Choice;
  onChoose: (choice: Choice) => void;
}

export const PreviewGroup = observer(function PreviewGroup({ group, choice, onChoose }: Props): ReactElement {
  const { kind, count, names } = group;
  const Icon = ICONS[kind];
  const needsChoice = kind === 'edited' || kind === 'uncertain';

  const isAll = choice.groups.some((each) => each === kind);
  const chosen = isAll ? names : names.filter((name) => choice.names.includes(name));

  const choose = (own: string[], all = false): void =>
    onChoose({
      ...choice,
      names: [...choice.names.filter((name) => !names.includes(name)), ...own],
      groups: [...choice.groups.filter((each) => each !== kind), ...(all && needsChoice ? [kind] : [])],
    });
  const toggle = (name: string): void =>
    choose(chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name]);

  return (
    <section
      className={`rewind-group ${needsChoice ? 'rewind-choice' : ''}`}
      aria-label={t(`rewind.${kind}`)}
    >
      <h3>
        <Icon />
        {t(`rewind.${kind}`)}
        {kind !== 'commands' && <span>{formatNumber(count)}</span>}
      </h3>
      {needsChoice && <p>{t('rewind.choose')}</p>}

      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must take the focus */}
      <ul tabIndex={!needsChoice && names.length > 1 ? 0 : undefined}>
        {needsChoice && count > 1 && (
          <li>
            <label>
              <input type="checkbox" checked={isAll} onChange={() => choose([], !isAll)} />
              {t('rewind.chooseAll', { count: formatNumber(count) })}
            </label>
          </li>
        )}
        {names.map((name) => (
          <li key={name}>
            {needsChoice ? (
              <label>
                <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
                <code>{visibleText(name)}</code>
              </label>
            ) : (
              <code className={kind === 'commands' ? 'rewind-command' : undefined}>{visibleText(name)}</code>
            )}
          </li>
        ))}
        {count > names.length && (
          <li className="muted">{t('changes.more', { count: formatNumber(count - names.length) })}</li>
        )}
      </ul>
    </section>
  );
});
