import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';
import { useDraft } from '../drafts/use-draft';

const EXAMPLE = '{ "mcpServers": { "name": { "command": "npx", "args": ["-y", "package"] } } }';

export const McpForm = observer(function McpForm(): ReactElement {
  const importable = useView('importable', '');
  // A server's tokens can be anywhere in it: in `env`, a header, an argument or its address.
  const [text, setText, clear] = useDraft(['mcp', 'add'], '', () => true);
  const [skipped, setSkipped] = useState<string[]>([]);
  const { run, problem, isBusy } = useAction();
  const count = importable.state?.count ?? 0;

  const add = (): void =>
    run(async () => {
      await engine.call('mcp.add', { text });
      clear();
    });
  const bringIn = (): void => run(async () => setSkipped((await engine.call('mcp.import', {})).skipped));
  const shown = problem ?? importable.failure;

  return (
    <div className="extension-form">
      <Field label={t('mcpForm.label')} hint={t('mcpForm.hint')}>
        <textarea
          className="input mono"
          spellCheck={false}
          placeholder={EXAMPLE}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      {shown && <ProblemCard problem={shown} />}
      {skipped.length > 0 && (
        <Callout tone="warn" text={t('mcpForm.skipped', { names: skipped.join(', ') })} />
      )}
      <div className="form-buttons">
        {count > 0 && (
          <Button disabled={isBusy} onClick={bringIn}>
            {t('mcpForm.import', { count })}
          </Button>
        )}
        <Button look="primary" disabled={isBusy || text.trim() === ''} onClick={add}>
          {t('mcpForm.add')}
        </Button>
      </div>
    </div>
  );
});
