import './extensions.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Unhonoured } from '../../core/view-models/types';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { say, t } from '../app/language';

/** What Cairn does not do as it is written. A file is named from `within`, and not at all if it is that very file or the part itself. */
export const UnhonouredList = observer(function UnhonouredList(props: {
  parts?: Unhonoured[];
  within?: string;
}): ReactElement | null {
  const { parts = [], within = '' } = props;
  if (parts.length === 0) return null;

  const fileOf = (path: string): string =>
    within && path.startsWith(within) ? path.slice(within.length).replace(/^[/\\]/, '') : path;

  return (
    <ul className="unhonoured" aria-label={t('extensions.unhonoured')}>
      {parts.map(({ name, path, reason, isGuard }, index) => (
        <li key={`${index} ${name}`}>
          <code className={isGuard ? 'tone-warn' : undefined}>{visibleLine(name)}</code>{' '}
          {fileOf(path) !== name && <span className="unhonoured-file">{visibleLine(fileOf(path))}</span>}
          <div>{visibleText(say(reason))}</div>
        </li>
      ))}
    </ul>
  );
});
