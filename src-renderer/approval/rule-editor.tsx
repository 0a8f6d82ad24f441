import './rule-editor.css';
import { X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { type ReactElement, type ReactNode } from 'react';
import { visibleLine } from '../../resources/translations/visible-text';
import { t } from '../app/language';
import { IconButton } from '../controls/button';
import { isKey } from '../controls/field';
import type { DraftKey } from '../drafts/draft-store';
import { useDraft } from '../drafts/use-draft';
import { PastCallList } from './past-call-list';
import { usePastCalls } from './use-past-calls';

interface Props {
  initial: string[];
  /** What the rules are for. Its owner drops the draft. */
  draftKey: DraftKey;
  /** Whose past calls the rules are tried on. */
  folder: string | null;
  onEdit: () => void;
  /** Draws the buttons, given the rules as typed, or `null` while they cannot be saved. */
  buttons: (rules: string[] | null) => ReactNode;
}

/** Allow rules that are about to be saved, with what they would have let through. */
export const RuleEditor = observer(function RuleEditor({
  initial,
  draftKey,
  folder,
  onEdit,
  buttons,
}: Props): ReactElement {
  const [rows, setRows] = useDraft(
    [...draftKey, 'rules'],
    initial.map((text, id) => ({ id, text })),
  );
  const rules = rows.map(({ text }) => text.trim()).filter(Boolean);
  const past = usePastCalls(folder, rules);

  const change = (changed: typeof rows): void => {
    setRows(changed);
    onEdit();
  };

  return (
    <div className="rule-editor" ref={keepInView}>
      <fieldset>
        <legend>{t('rules.title', { count: rows.length })}</legend>
        {rows.map(({ id, text }, index) => (
          <div key={id} className="rule-row">
            <div className="rule-text mono" data-text={text}>
              <textarea
                className="input mono"
                rows={1}
                spellCheck={false}
                aria-label={t('rules.numbered', { number: index + 1 })}
                value={text}
                onChange={({ target }) => change(rows.with(index, { id, text: target.value }))}
                onKeyDown={(event) => isKey(event, 'Enter') && event.preventDefault()}
              />
            </div>
            {rows.length > 1 && (
              <IconButton
                icon={X}
                label={t('rules.remove', { number: index + 1 })}
                onClick={() => change(rows.filter((row) => row.id !== id))}
              />
            )}
            {visibleLine(text) !== text && (
              <small className="tone-warn">{t('rules.hidden', { rule: visibleLine(text) })}</small>
            )}
          </div>
        ))}
        <small className="muted">{t('approval.ruleHint')}</small>
      </fieldset>

      <div className="rule-buttons">
        {buttons(past.status === 'blank' || past.status === 'invalid' ? null : rules)}
      </div>
      <PastCallList past={past} />
    </div>
  );
});

/** The editor grows when the past calls arrive. Where it does not all fit, the rules and their buttons come first. */
function keepInView(element: HTMLElement | null): (() => void) | undefined {
  if (!element) return undefined;

  const sizes = new ResizeObserver(() => {
    element.scrollIntoView({ block: 'nearest' });
    element.firstElementChild?.scrollIntoView({ block: 'nearest' });
  });
  sizes.observe(element);
  return () => sizes.disconnect();
}
