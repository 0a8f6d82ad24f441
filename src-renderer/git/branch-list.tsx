import './git.css';
import { Cloud, GitBranch, GitCommitHorizontal, Plus } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useRef, useState, type ReactElement, type SyntheticEvent } from 'react';
import type { Problem } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { isTouch } from '../app/appearance';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { problemOf, useAction } from '../app/use-action';
import { ProblemCard } from '../controls/callout';
import { PickerOption } from '../controls/menu';
import { Placeholder } from '../controls/placeholder';
import { sessionKey } from '../drafts/message-drafts';
import { useDraft } from '../drafts/use-draft';
import { beginCommit } from './begin-commit';

/** The rest are found by typing. */
const MAX_LISTED = 50;

type Branches = { ref: string; name: string; isRemote: boolean }[];

export const BranchList = observer(function BranchList(props: {
  id: string;
  current?: string;
  onDone: () => void;
}): ReactElement {
  const { id, current, onDone } = props;
  const [list, setList] = useState<{ state?: Branches; failure?: Problem }>({});
  const [typed, setTyped, clear] = useDraft(sessionKey(id, 'branch'), '');
  const action = useAction();
  const field = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (!isTouch.get()) field.current?.focus();
    engine.call('git.branches', { id }).then(
      (state) => setList({ state }),
      (error: unknown) => setList({ failure: problemOf(error) }),
    );
  }, [id]);

  const change = (work: () => Promise<unknown>) => (): void => {
    if (action.isBusy) return;
    action.run(async () => {
      await work();
      clear();
      onDone();
    });
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (wanted && list.state)
      event.currentTarget.parentElement?.querySelector<HTMLElement>('.option')?.click();
  };

  // A branch's name can have no spaces.
  const wanted = typed.trim().replace(/\s+/g, '-');
  const matches = (list.state ?? []).filter(({ name }) => name.toLowerCase().includes(wanted.toLowerCase()));
  const exact = matches.find(
    ({ name, isRemote }) => name === wanted || (isRemote && name.replace(/^[^/]+\//, '') === wanted),
  );
  const shown = [...new Set([...(exact ? [exact] : []), ...matches])].slice(0, MAX_LISTED);

  return (
    <>
      <form onSubmit={submit}>
        <input
          ref={field}
          className="input"
          aria-label={t('git.findBranch')}
          placeholder={t('git.findBranch')}
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </form>
      {action.problem && (
        <div className="git-problem">
          <ProblemCard problem={action.problem} />
        </div>
      )}
      {!list.state && <Placeholder view={list} />}
      {list.state && wanted && !exact && (
        <PickerOption
          icon={Plus}
          label={t('git.create', { name: wanted })}
          onSelect={change(() => engine.call('git.create', { id, name: wanted }))}
        />
      )}
      {shown.map(({ ref, name, isRemote }) => {
        const isChosen = !isRemote && name === current;
        return (
          <PickerOption
            key={ref}
            icon={isRemote ? Cloud : GitBranch}
            label={visibleText(name)}
            isChosen={isChosen}
            onSelect={change(async () => isChosen || engine.call('git.switch', { id, ref }))}
          />
        );
      })}
      {!wanted && (
        <div className="git-more">
          <PickerOption
            icon={GitCommitHorizontal}
            label={t('git.beginCommit')}
            onSelect={() => {
              onDone();
              beginCommit(id);
            }}
          />
        </div>
      )}
    </>
  );
});
