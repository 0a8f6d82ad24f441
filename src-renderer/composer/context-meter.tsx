import './context-meter.css';
import { observer } from 'mobx-react-lite';
import { useState, type CSSProperties, type ReactElement } from 'react';
import type { ContextMeterState } from '../../core/view-models/types';
import { formatNumber, t } from '../app/language';
import { Button } from '../controls/button';
import { Picker } from '../controls/menu';

const PARTS = ['system', 'tools', 'messages', 'results'] as const;

interface Props {
  context: ContextMeterState;
  onCompact: () => void;
}

/** How full the model's context is, which opens to what fills it. */
export const ContextMeter = observer(function ContextMeter({ context, onCompact }: Props): ReactElement {
  const [isOpen, setOpen] = useState(false);
  const { tokens, window, isHigh } = context;
  const percent = window && Math.min(100, Math.round((100 * tokens) / window));
  const used = window ? `${percent}%` : `${(tokens / 1000).toFixed(tokens < 10_000 ? 1 : 0)}k`;

  const trigger = (
    <Button
      look="quiet"
      className={`cost ${isHigh ? 'context-high' : ''}`}
      aria-label={t('context.button', { used })}
    >
      <span className="context-ring" style={{ '--used': `${percent ?? 0}%` } as CSSProperties} />
      {used}
    </Button>
  );

  const compact = (): void => {
    setOpen(false);
    onCompact();
  };

  return (
    <Picker trigger={trigger} label={t('context.title')} align="end" isOpen={isOpen} onOpenChange={setOpen}>
      <div className="context-use">
        <p>
          <strong>{t('context.title')}</strong>
          <span className="muted">
            {window
              ? t('context.used', { tokens: formatNumber(tokens), window: formatNumber(window) })
              : t('context.tokens', { tokens: formatNumber(tokens) })}
          </span>
        </p>
        <div className="context-bar" aria-hidden>
          {PARTS.map((part) => (
            <span
              key={part}
              className={`context-${part}`}
              style={{ width: `${(100 * context[part]) / Math.max(window ?? 0, tokens)}%` }}
            />
          ))}
        </div>
        <dl>
          {PARTS.map((part) => row(part, context[part]))}
          {window && row('free', Math.max(0, window - tokens))}
        </dl>
        {!window && <small className="muted">{t('context.noWindow')}</small>}
        <Button onClick={compact}>{t('context.compact')}</Button>
      </div>
    </Picker>
  );
});

function row(part: (typeof PARTS)[number] | 'free', tokens: number): ReactElement {
  return (
    <div key={part}>
      <dt>
        <span className={`context-dot context-${part}`} />
        {t(`context.${part}`)}
      </dt>
      <dd>{formatNumber(tokens)}</dd>
    </div>
  );
}
