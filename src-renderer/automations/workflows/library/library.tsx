import { Plus } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { Workflow } from '../../../../core/view-models/types';
import { attempt, showToast } from '../../../app/actions';
import { engine } from '../../../app/connection';
import { t } from '../../../app/language';
import { useAnswerTo } from '../../../app/use-answer-to';
import { FolderPicker } from '../../../composer/folder-picker';
import { Button } from '../../../controls/button';
import { Placeholder } from '../../../controls/placeholder';
import { keepDraft, namesWithDrafts, readDraft, type Address } from '../drafts';
import { Editor } from '../editor';
import { NameDialog } from './name-dialog';
import { WorkflowCard, type Listed } from './workflow-card';

const OWNERS = ['project', 'user', 'built-in'] as const;

interface Props {
  folder: string | null;
  recentFolders: string[];
  onChooseFolder: (folder: string | null) => void;
  onOpen: (editor: Editor) => void;
}

export const Library = observer(function Library({
  folder,
  recentFolders,
  onChooseFolder,
  onOpen,
}: Props): ReactElement {
  const [revision, setRevision] = useState(0);
  const [naming, setNaming] = useState<{ original?: Address }>();
  const list = useAnswerTo(`${revision} ${folder}`, async () => ({
    folder,
    files: await engine.call('workflow.list', { folder }),
  }));
  const files = list.state?.folder === folder ? list.state.files : undefined;

  // Files are also written in other editors.
  useEffect(() => {
    const listAgain = (): void => setRevision((count) => count + 1);
    addEventListener('focus', listAgain);
    return () => removeEventListener('focus', listAgain);
  }, []);

  const open = async (address: Address, changes: Parameters<Editor['set']>[0] = {}): Promise<void> => {
    const editor = await Editor.open(address);
    editor.set(editor.findings.flaws.length > 0 ? { ...changes, asking: undefined } : changes);
    onOpen(editor);
  };

  const create = async (name: string, owner: 'project' | 'user'): Promise<void> => {
    const original = naming?.original;
    const source = original && (readDraft(original) ?? (await engine.call('workflow.read', original)));
    const workflow: Workflow = source?.workflow ?? { version: 1, nodes: {} };
    await engine.call('workflow.save', { folder, name, owner, workflow });
    await open({ folder, name, owner });
  };

  const remove = async ({ name, path }: Listed, owner: 'project' | 'user'): Promise<void> => {
    const address = { folder, name, owner };
    const draft = readDraft(address);
    const id = path && (await engine.call('workflow.delete', address));
    keepDraft(address, undefined);
    setRevision((count) => count + 1);

    const undo = async (): Promise<void> => {
      if (id) await engine.call('workflow.restore', { folder, owner, id });
      keepDraft(address, draft);
      setRevision((count) => count + 1);
    };
    showToast({
      text: t('library.deleted', { name }),
      action: { label: t('action.undo'), run: () => attempt(undo()) },
    });
  };

  const shelf = (owner: Address['owner']): ReactElement | false => {
    const own: Listed[] = files?.filter((file) => file.owner === owner) ?? [];
    const drafts = namesWithDrafts(folder, owner);
    const orphans = drafts.filter((name) => !own.some((file) => file.name === name));
    const entries = [...own, ...orphans.map((name) => ({ name, owner, path: null }))];

    return (
      (entries.length > 0 || (owner === 'project' && folder !== null)) && (
        <section key={owner} className="flow-shelf" aria-label={t(`library.${owner}`)}>
          <h2>{t(`library.${owner}`)}</h2>
          {entries.length === 0 && <p className="muted">{t('library.empty')}</p>}
          {entries.map((file) => {
            const address = { folder, owner, name: file.name };
            return (
              <WorkflowCard
                key={file.path ?? file.name}
                file={file}
                folder={folder}
                hasDraft={drafts.includes(file.name)}
                onOpen={(changes) => open(address, changes)}
                onDuplicate={() => setNaming({ original: address })}
                onDelete={owner === 'built-in' ? undefined : () => attempt(remove(file, owner))}
              />
            );
          })}
        </section>
      )
    );
  };

  return (
    <div className="automations-list">
      <div className="automations-intro">
        <p>{t('library.intro')}</p>
        <FolderPicker path={folder} recent={recentFolders} isLocked={false} onChoose={onChooseFolder} />
        <Button look="primary" icon={Plus} onClick={() => setNaming({})}>
          {t('library.new')}
        </Button>
      </div>
      {files ? OWNERS.map(shelf) : <Placeholder view={{ failure: list.failure }} />}

      {naming && (
        <NameDialog
          title={t(naming.original ? 'library.duplicate' : 'library.new')}
          folder={folder}
          original={naming.original}
          onName={create}
          onClose={() => setNaming(undefined)}
        />
      )}
    </div>
  );
});
