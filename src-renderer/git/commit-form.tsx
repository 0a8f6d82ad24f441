import { Sparkles } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useEffectEvent, useRef, useState, type ReactElement, type SyntheticEvent } from 'react';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { reviewOf, updateReview } from '../changes/review-state';
import { Button } from '../controls/button';
import { Field, isKey } from '../controls/field';
import { StatusIcon } from '../controls/status-icon';
import { getDraft } from '../drafts/draft-store';
import { sessionKey } from '../drafts/message-drafts';
import { useDraft } from '../drafts/use-draft';
import { GitProblem, Underway } from './git-action';

interface Props {
  id: string;
  /** The chosen files. */
  names: string[];
  hasChanges: boolean;
  onCommitted: () => void;
}

export const CommitForm = observer(function CommitForm({
  id,
  names,
  hasChanges,
  onCommitted,
}: Props): ReactElement {
  const key = sessionKey(id, 'commit', 'message');
  const [message, setMessage, clear] = useDraft(key, '');
  const [drafted, setDrafted] = useState('');
  const [hash, setHash] = useState<string>();
  const edits = useRef(0);
  const drafting = useAction();
  const committing = useAction();

  const canDraft = names.length > 0 && !drafting.isBusy && (message.trim() === '' || message === drafted);
  const canCommit = names.length > 0 && message.trim() !== '' && !committing.isBusy;

  const draft = (): void =>
    drafting.run(async () => {
      const [before, edit] = [getDraft(key), edits.current];
      const text = await engine.call('git.draft', { id, names });
      // The box is empty again after a commit of what the user typed meanwhile, and another window may have typed too.
      if (edits.current !== edit || getDraft(key) !== before) return;
      setDrafted(text);
      setMessage(text);
    });

  const { wantsDraft } = reviewOf(id);
  const draftIfEmpty = useEffectEvent(() => {
    updateReview(id, { wantsDraft: false });
    if (canDraft && !message) draft();
  });
  useEffect(() => {
    if (wantsDraft) draftIfEmpty();
  }, [wantsDraft]);

  const commit = (skipsHooks = false): void => {
    if (!canCommit) return;
    drafting.clear();
    setHash(undefined);
    committing.run(async () => {
      setHash(await engine.call('git.commit', { id, names, message, skipsHooks }));
      clear();
      onCommitted();
    });
  };
  const type = (text: string): void => {
    edits.current++;
    setHash(undefined);
    setMessage(text);
  };

  const lacksIdentity = committing.problem?.message.key === 'git.noIdentity';
  return (
    <>
      {hash && (
        <output className="git-row">
          <StatusIcon status="ok" />
          {t('git.committed', { hash })}
        </output>
      )}
      {hasChanges && (
        <div className="git-form">
          <textarea
            className="input"
            rows={Math.min(6, Math.max(2, message.split('\n').length))}
            aria-label={t('git.message')}
            placeholder={t(drafting.isBusy ? 'git.drafting' : 'git.message')}
            value={message}
            onChange={({ target }) => type(target.value)}
            onKeyDown={(event) => isKey(event, 'Enter') && (event.ctrlKey || event.metaKey) && commit()}
          />
          <div className="git-row">
            <Button look="quiet" icon={Sparkles} disabled={!canDraft} onClick={draft}>
              {t('git.draft')}
            </Button>
            <span className="spacer" />
            {committing.isBusy && <Underway id={id} />}
            <Button look="primary" disabled={!canCommit} onClick={() => commit()}>
              {t('git.commit', { count: names.length })}
            </Button>
          </div>
        </div>
      )}
      <GitProblem action={drafting} />
      {lacksIdentity ? (
        <IdentityForm id={id} onSaved={() => commit()} />
      ) : (
        <GitProblem action={committing} onSkipHooks={() => commit(true)} />
      )}
    </>
  );
});

const IdentityForm = observer(function IdentityForm({
  id,
  onSaved,
}: {
  id: string;
  onSaved: () => void;
}): ReactElement {
  const [identity, setIdentity, clear] = useDraft(sessionKey(id, 'commit', 'identity'), {
    name: '',
    email: '',
  });
  const saving = useAction();

  const save = (event: SyntheticEvent): void => {
    event.preventDefault();
    saving.run(async () => {
      await engine.call('git.identify', { id, ...identity });
      clear();
      onSaved();
    });
  };

  return (
    <form className="git-form" onSubmit={save}>
      <p role="alert">{t('git.noIdentity')}</p>
      <div className="git-row git-fields">
        {(['name', 'email'] as const).map((part) => (
          <Field key={part} label={t(`git.${part}`)}>
            <input
              className="input"
              autoComplete={part}
              value={identity[part]}
              onChange={({ target }) => setIdentity({ ...identity, [part]: target.value })}
            />
          </Field>
        ))}
      </div>
      <GitProblem action={saving} />
      <Button type="submit" disabled={saving.isBusy || !identity.name.trim() || !identity.email.trim()}>
        {t('git.saveAndCommit')}
      </Button>
    </form>
  );
});
