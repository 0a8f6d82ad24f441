import { reaction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type ReactElement } from 'react';
import { say, t } from '../../app/language';
import { Button } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { Canvas } from './canvas/canvas';
import { NodePalette } from './canvas/node-palette';
import { followDraft } from './drafts';
import type { Editor } from './editor';
import { FlawList } from './flaw-list';
import { SideForm } from './form/side-form';
import { NameDialog } from './library/name-dialog';
import { RunDock } from './run/run-dock';
import { Toolbar } from './toolbar';
import { useShortcuts } from './use-shortcuts';

/** In a window under this width, the palette and the form take turns, here and in workflows.css. */
const ROOMY = 1200;

export const EditorPage = observer(function EditorPage(props: {
  editor: Editor;
  onClose: () => void;
}): ReactElement {
  const { editor, onClose } = props;
  const [hasPalette, setPalette] = useState(
    (innerWidth >= ROOMY && editor.address.owner !== 'built-in') || editor.graph.length === 0,
  );
  const [hasDetails, setDetails] = useState(false);
  useShortcuts(editor);
  useEffect(
    () =>
      followDraft(
        () => editor.address,
        () => void editor.takeIn(),
      ),
    [editor],
  );

  useEffect(() => {
    const refresh = (): void => void editor.refresh();
    refresh();
    addEventListener('focus', refresh);
    return () => removeEventListener('focus', refresh);
  }, [editor]);

  useEffect(() => {
    const makeRoom = (): void => {
      if (innerWidth < ROOMY && editor.selectedNodes.length === 1) setPalette(false);
    };
    const stopFollowing = reaction(() => editor.selection, makeRoom);
    addEventListener('resize', makeRoom);
    return () => {
      stopFollowing();
      removeEventListener('resize', makeRoom);
    };
  }, [editor]);

  const showDetails = (): void => {
    if (innerWidth < ROOMY) setPalette(false);
    setDetails(!hasDetails || editor.selection.length > 0);
    editor.set({ selection: [] });
  };
  const closeForm = (): void => {
    setDetails(false);
    editor.set({ selection: [] });
  };

  return (
    <div className="flow-editor">
      <Toolbar
        editor={editor}
        hasPalette={hasPalette}
        onPalette={() => setPalette(!hasPalette)}
        onDetails={showDetails}
        onClose={onClose}
      />

      <div className="flow-panes">
        {hasPalette && <NodePalette editor={editor} />}
        <div className="flow-middle">
          <Canvas editor={editor} />
          <div className="flow-dock">
            <Trouble editor={editor} />
            <FlawList editor={editor} />
            <RunDock editor={editor} />
          </div>
        </div>
        {(hasDetails || editor.selectedNodes.length === 1) && (
          <SideForm editor={editor} onClose={closeForm} />
        )}
      </div>

      {editor.asking === 'copy' && (
        <NameDialog
          title={t('editor.saveCopy')}
          folder={editor.address.folder}
          original={editor.address}
          onName={(name, owner) => editor.saveCopy(name, owner)}
          onClose={() => editor.set({ asking: undefined })}
        />
      )}
    </div>
  );
});

const Trouble = observer(function Trouble({ editor }: { editor: Editor }): ReactElement {
  const { problem, checkProblem, findings } = editor;

  return (
    <>
      {problem && (
        <Callout tone="bad" text={say(problem.message)}>
          {problem.message.key === 'workflow.changed' ? (
            <>
              <Button onClick={() => editor.set({ asking: 'copy' })}>{t('editor.saveCopy')}</Button>
              <Button onClick={() => void editor.load()}>{t('editor.load')}</Button>
            </>
          ) : (
            <Button onClick={() => editor.set({ problem: undefined })}>{t('action.close')}</Button>
          )}
        </Callout>
      )}
      {checkProblem && (
        <Callout tone="bad" text={say(checkProblem.message)}>
          <Button onClick={() => void editor.check()}>{t('action.checkAgain')}</Button>
        </Callout>
      )}
      {findings.problems.map(say).map((text) => (
        <Callout key={text} tone="warn" text={text} />
      ))}
    </>
  );
});
