import { MessageSquare, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, type ReactElement } from 'react';
import { openSession } from '../../../app/actions';
import { updateUi } from '../../../app/client-state';
import { say, t } from '../../../app/language';
import { useView } from '../../../app/use-view';
import { Approvals } from '../../../approval/approvals';
import { Questions } from '../../../approval/question-card';
import { Button, IconButton } from '../../../controls/button';
import { Placeholder } from '../../../controls/placeholder';
import type { Editor } from '../editor';
import { Values } from './node-rounds';
import { ResumeButtons } from './resume-buttons';
import { RunStatus } from './run-status';

/** The run under the canvas. One that is still going, whoever started it, is shown without being asked for. */
export const RunDock = observer(function RunDock({ editor }: { editor: Editor }): ReactElement | null {
  const { address, runId, dismissedRun } = editor;
  const latest = useView('workflowRuns', JSON.stringify(address)).state?.runs[0];
  const going = latest?.status === 'running' || latest?.status === 'asking' ? latest.id : undefined;

  useEffect(() => {
    if (going && going !== dismissedRun && !runId) editor.set({ runId: going });
  }, [editor, going, dismissedRun, runId]);

  return runId ? <ShownRun key={runId} editor={editor} id={runId} /> : null;
});

const ShownRun = observer(function ShownRun({ editor, id }: { editor: Editor; id: string }): ReactElement {
  const view = useView('workflowRun', id);
  const run = view.state;

  useEffect(() => {
    editor.set({ run });
    return () => editor.set({ run: undefined });
  }, [editor, run]);

  useEffect(() => {
    updateUi({ shownRun: id });
    return () => updateUi({ shownRun: null });
  }, [id]);

  const failed = editor.graph.findLast((node) => run?.nodes[node.id]?.status === 'failed');

  return (
    <>
      <section className="flow-run" aria-label={t('run.shown')}>
        <div className="flow-actions">
          {run ? (
            <output className="flow-run-status">
              <RunStatus status={run.status} />
              {t(`runStatus.${run.status}`)}
            </output>
          ) : (
            <Placeholder view={view} />
          )}
          {failed && (
            <Button
              look="quiet"
              className="mono"
              title={t('run.showFailed')}
              onClick={() => editor.set({ selection: [failed.id] })}
            >
              {failed.id}
            </Button>
          )}
          <span className="spacer" />
          {(run?.status === 'failed' || run?.status === 'stopped') && (
            <ResumeButtons editor={editor} id={id} run={run} />
          )}
          <Button look="quiet" icon={MessageSquare} onClick={() => openSession(id)}>
            {t('run.session')}
          </Button>
          {!editor.isRunning && (
            <IconButton
              icon={X}
              label={t('run.dismiss')}
              onClick={() => editor.set({ runId: undefined, dismissedRun: id })}
            />
          )}
        </div>
        {run?.error && <p className="flow-run-error tone-bad">{say(run.error)}</p>}
        {run?.status === 'done' && <Values title={t('field.outputs')} values={run.outputs} />}
      </section>
      <Approvals id={id} folder={editor.address.folder} />
      <Questions id={id} />
    </>
  );
});
