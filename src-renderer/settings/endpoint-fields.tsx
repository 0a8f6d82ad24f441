import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { CommandError } from '../../core/mirror/client';
import type { Problem, Protocol, ProviderEntry } from '../../core/view-models/types';
import { phrase } from '../../resources/translations';
import { t } from '../app/language';
import { Field } from '../controls/field';
import type { Starter } from './provider-choice';

const PROTOCOLS: Record<Protocol, string> = {
  openai: 'OpenAI Chat Completions',
  'openai-responses': 'OpenAI Responses',
  anthropic: 'Anthropic Messages',
};

interface Form {
  name: string;
  baseUrl: string;
  protocol: Protocol;
  /** As typed: one on a line. */
  headers: string;
}

interface Props {
  starter: Starter;
  form: Form;
  /** The provider as it is saved, if it is. */
  known: ProviderEntry | undefined;
  isNameFixed: boolean;
  onChange: (changes: Partial<Form>) => void;
}

/** Where a provider is, and how it is spoken to. A preset needs only its URL, and perhaps its region. */
export const EndpointFields = observer(function EndpointFields({
  starter,
  form,
  known,
  isNameFixed,
  onChange,
}: Props): ReactElement {
  const { sites } = starter;
  const isOpen = starter.isCustom || isNameFixed;
  const names = known?.headerNames.join(', ');

  return (
    <>
      {isOpen && (
        <div className="field-pair">
          <Field label={t('setup.name')}>
            <input
              className="input"
              readOnly={isNameFixed}
              value={form.name}
              onChange={(event) => onChange({ name: event.target.value })}
            />
          </Field>
          <Field label={t('setup.protocol')}>
            <select
              className="input"
              value={form.protocol}
              onChange={(event) => onChange({ protocol: event.target.value as Protocol })}
            >
              {Object.entries(PROTOCOLS).map(([protocol, label]) => (
                <option key={protocol} value={protocol}>
                  {label}
                </option>
              ))}
            </select>
          </Field>
        </div>
      )}

      <div className={sites && 'field-pair is-lopsided'}>
        {sites && (
          <Field label={t('setup.region')}>
            <select
              className="input"
              value={form.baseUrl}
              onChange={(event) => onChange({ baseUrl: event.target.value })}
            >
              <option value={sites.international.baseUrl}>{t('setup.international')}</option>
              <option value={sites.mainland.baseUrl}>{t('setup.mainland')}</option>
            </select>
          </Field>
        )}
        <Field label={t('setup.baseUrl')}>
          <input
            className="input"
            placeholder={starter.urlExample ?? 'https://example.com/v1'}
            spellCheck={false}
            value={form.baseUrl}
            onChange={(event) => onChange({ baseUrl: event.target.value })}
          />
        </Field>
      </div>

      {isOpen && (
        <Field
          label={t('setup.headers')}
          hint={names ? t('setup.headersKept', { names }) : t('setup.headersHint')}
        >
          <textarea
            className="input mono"
            placeholder="X-Team: research"
            spellCheck={false}
            value={form.headers}
            onChange={(event) => onChange({ headers: event.target.value })}
          />
        </Field>
      )}
    </>
  );
});

export function parseHeaders(text: string): Record<string, string> {
  const parse = (line: string): [string, string] => {
    const [, name, value = ''] = /^\s*([\w-]+)\s*[:：]\s*(.*)$/.exec(line) ?? [];
    if (name) return [name, value];
    throw new CommandError<Problem>({ message: phrase('setup.badHeader', { line }), remedy: 'retry' });
  };
  return Object.fromEntries(
    text
      .split('\n')
      .filter((line) => line.trim())
      .map(parse),
  );
}
