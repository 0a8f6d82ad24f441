import './workflows.css';
import { ReactFlowProvider } from '@xyflow/react';
import { autorun, observable, runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { watchUser } from '../../app/attention';
import { ui, updateUi } from '../../app/client-state';
import type { TabProps } from '../automations-page';
import type { Address } from './drafts';
import { Editor } from './editor';
import { EditorPage } from './editor-page';
import { Library } from './library/library';

/** It outlives the page, so that a look at a session loses neither the place nor the steps to undo. */
const shown = observable<{ folder?: string | null; editor?: Editor }>(
  { folder: undefined, editor: undefined },
  {},
  { deep: false },
);

function show(changes: typeof shown): void {
  runInAction(() => Object.assign(shown, changes));
}

/** After a reload, the editor opens again. If its file has gone or is broken, the library says so. */
async function reopen(address: Address): Promise<void> {
  const hasStayed = watchUser();
  const editor = await Editor.open(address).catch(() => undefined);
  if (hasStayed() && !shown.editor) show({ folder: address.folder, editor });
}

if (ui.openWorkflow) void reopen({ ...ui.openWorkflow });
autorun(() => updateUi({ openWorkflow: shown.editor?.address ?? null }));

export const Workflows = observer(function Workflows({ recentFolders }: TabProps): ReactElement {
  const { editor, folder = ui.newSession.workspace ?? recentFolders[0] ?? null } = shown;

  return editor ? (
    <ReactFlowProvider>
      <EditorPage editor={editor} onClose={() => show({ editor: undefined })} />
    </ReactFlowProvider>
  ) : (
    <Library
      folder={folder}
      recentFolders={recentFolders}
      onChooseFolder={(chosen) => show({ folder: chosen })}
      onOpen={(opened) => show({ folder, editor: opened })}
    />
  );
});
