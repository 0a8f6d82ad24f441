import { Plus } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import type { Workflow } from '../../../../core/view-models/types';
import { attempt, openAutomations, showLater, showToast } from '../../../app/actions';
import { engine } from '../../../app/connection';
import { t } from '../../../app/language';
import { useAnswerTo } from '../../../app/use-answer-to';
import { FolderPicker } from '../../../composer/folder-picker';
import { Button } from '../../../controls/button';
import { Placeholder } from '../../../controls/placeholder';
import { dropDrafts, moveDrafts } from '../../../drafts/draft-store';
import { formsKeyOf, keepDraft, namesWithDrafts, readDraft, type Address } from '../drafts';
import { Editor } from '../editor';
import { DeleteDialog } from './delete-dialog';
import { NameDialog } from './name-dialog';
import { WorkflowCard, type Listed } from './workflow-card';

const OWNERS = ['project', 'user', 'built-in'] as const;

type OwnAddress = Address & { owner: 'project' | 'user' };
type Scheduled = { id: string; name: string }[];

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
  const [renaming, setRenaming] = useState<OwnAddress>();
  const [deleting, setDeleting] = useState<{ address: OwnAddress; schedules: Scheduled }>();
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

  const open = async (
    address: Address,
    changes: Parameters<Editor['set']>[0] = {},
    show = showLater(),
  ): Promise<void> => {
    const editor = await Editor.open(address);
    editor.set(editor.findings.flaws.length > 0 ? { ...changes, asking: undefined } : changes);
    show(
      () => {
        openAutomations('workflows');
        onOpen(editor);
      },
      t('late.ready', { name: address.name }),
    );
  };

  const create = async (name: string, owner: 'project' | 'user'): Promise<void> => {
    const show = showLater();
    const original = naming?.original;
    const source = original && (readDraft(original) ?? (await engine.call('workflow.read', original)));
    const workflow: Workflow = source?.workflow ?? { version: 1, nodes: {} };
    await engine.call('workflow.save', { folder, name, owner, workflow });
    await open({ folder, name, owner }, {}, show);
    setNaming(undefined);
  };

  const rename = async (address: OwnAddress, to: string): Promise<void> => {
    if (to !== address.name) {
      await engine.call('workflow.rename', { ...address, to });
      const renamed = { ...address, name: to };
      moveDrafts(formsKeyOf(address), formsKeyOf(renamed));
      if (keepDraft(renamed, readDraft(address))) keepDraft(address, undefined);
    }
    setRenaming(undefined);
    setRevision((count) => count + 1);
  };

  const askToRemove = async (address: OwnAddress, hasFile: boolean): Promise<void> => {
    const schedules = hasFile ? await engine.call('workflow.schedules', address) : [];
    if (schedules.length > 0) setDeleting({ address, schedules });
    else await remove(address, hasFile, []);
  };

  const remove = async (address: OwnAddress, hasFile: boolean, scheduled: Scheduled): Promise<void> => {
    const { name, owner } = address;
    const schedules = scheduled.map((schedule) => schedule.id);
    const draft = readDraft(address);
    const id = hasFile && (await engine.call('workflow.delete', { ...address, schedules }));
    keepDraft(address, undefined);
    const restoreForms = dropDrafts(formsKeyOf(address));
    setRevision((count) => count + 1);

    const undo = async (): Promise<void> => {
      if (id) await engine.call('workflow.restore', { folder, owner, id });
      keepDraft(address, draft);
      restoreForms();
      setRevision((count) => count + 1);
      for (const schedule of schedules) await engine.call('schedule.restore', { id: schedule });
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
            const changeable = owner === 'built-in' ? undefined : { ...address, owner };
            return (
              <WorkflowCard
                key={file.path ?? file.name}
                file={file}
                folder={folder}
                hasDraft={drafts.includes(file.name)}
                onOpen={(changes) => open(address, changes)}
                onDuplicate={() => setNaming({ original: address })}
                onRename={changeable && file.path ? () => setRenaming(changeable) : undefined}
                onDelete={changeable && (() => attempt(askToRemove(changeable, file.path !== null)))}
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

      {renaming && (
        <NameDialog
          title={t('action.rename')}
          folder={folder}
          original={renaming}
          isRename
          onName={(name) => rename(renaming, name)}
          onClose={() => setRenaming(undefined)}
        />
      )}
      {deleting && (
        <DeleteDialog
          name={deleting.address.name}
          schedules={deleting.schedules}
          onDelete={() => remove(deleting.address, true, deleting.schedules)}
          onClose={() => setDeleting(undefined)}
        />
      )}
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
