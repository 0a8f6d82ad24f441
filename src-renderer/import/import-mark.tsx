import './import.css';
import { Import } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Phrase } from '../../resources/translations';
import { visibleLine } from '../../resources/translations/visible-text';
import { say } from '../app/language';

/** The spot in a chat where the imported turns end. */
export const ImportMark = observer(function ImportMark({ message }: { message: Phrase }): ReactElement {
  return (
    <p className="import-mark">
      <Import />
      <span>{visibleLine(say(message))}</span>
    </p>
  );
});
