import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button, onOwnClick } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Field } from '../controls/field';

/** A server's JSON as the engine gave it, with marks for its secrets, and as the user has it now. */
export interface ServerDraft {
  opened: string;
  edited: string;
}

export const McpEditor = observer(function McpEditor(props: {
  name: string;
  draft: ServerDraft;
  onChange: (draft: ServerDraft) => void;
  onClose: () => void;
}): ReactElement {
  const { name, draft, onChange, onClose } = props;
  const { run, clear, problem, isBusy } = useAction();
  const save = (carriesOver?: boolean): void =>
    run(() => engine.call('mcp.edit', { name, ...draft, carriesOver }).then(onClose));

  return (
    <div className="extension-form mcp-editor">
      <Field label={t('mcp.edit.label', { name })} hint={t('mcp.edit.hint')}>
        <textarea
          className="input mono"
          spellCheck={false}
          value={draft.edited}
          onChange={({ target }) => {
            onChange({ ...draft, edited: target.value });
            clear();
          }}
        />
      </Field>
      {problem?.message.key === 'mcp.edit.moved' ? (
        <Callout tone="warn" text={say(problem.message)}>
          <Button onClick={onOwnClick(() => save(true))}>{t('setup.carryOver')}</Button>
        </Callout>
      ) : (
        problem && <ProblemCard problem={problem} />
      )}
      <div className="form-buttons">
        <Button onClick={onClose}>{t('action.cancel')}</Button>
        <Button look="primary" disabled={isBusy} onClick={() => save()}>
          {t('action.save')}
        </Button>
      </div>
    </div>
  );
});

export const RemovedServers = observer(function RemovedServers(): ReactElement {
  const names = useView('removedServers', '').state?.names ?? [];
  const { run, problem, isBusy } = useAction();

  return (
    <>
      {names.map((name) => (
        <Callout key={name} tone="info" text={t('mcp.removed', { name })}>
          <Button disabled={isBusy} onClick={() => run(() => engine.call('mcp.restore', { name }))}>
            {t('action.undo')}
          </Button>
        </Callout>
      ))}
      {problem && <ProblemCard problem={problem} />}
    </>
  );
});
