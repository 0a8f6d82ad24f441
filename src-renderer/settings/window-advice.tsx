import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { ProviderEntry } from '../../core/view-models/types';
import type { Phrase } from '../../resources/translations';
import { engine } from '../app/connection';
import { say } from '../app/language';
import { Callout } from '../controls/callout';
import { parseHeaders } from './endpoint-fields';

interface Props {
  form: Pick<ProviderEntry, 'name' | 'baseUrl' | 'protocol'> & { apiKey: string; headers: string };
  model: string;
}

/** Says how to get a larger context window, where a local server gives the model too small a one. */
export const WindowAdvice = observer(function WindowAdvice({ form, model }: Props): ReactElement | null {
  const { name, baseUrl, protocol, apiKey, headers } = form;
  const [advice, setAdvice] = useState<Phrase | null>(null);

  useEffect(() => {
    let isCurrent = true;
    const show = (found: Phrase | null): void => {
      if (isCurrent) setAdvice(found);
    };

    // Test reports a provider that cannot be reached.
    const ask = (): void =>
      void engine
        .call('provider.advise', { name, baseUrl, protocol, apiKey, headers: parseHeaders(headers), model })
        .then(show, () => show(null));

    // The remedy is in another app, so look again when the user comes back.
    ask();
    window.addEventListener('focus', ask);
    return () => {
      show(null);
      isCurrent = false;
      window.removeEventListener('focus', ask);
    };
  }, [name, baseUrl, protocol, apiKey, headers, model]);

  return advice && <Callout tone="warn" text={say(advice)} />;
});
