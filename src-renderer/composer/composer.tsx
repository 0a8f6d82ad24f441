import './composer.css';
import { ArrowUp, ListEnd, Square, SquareTerminal } from 'lucide-react';
import { observable, reaction, runInAction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { lazy, Suspense, useEffect, type ClipboardEvent, type ReactElement, type ReactNode } from 'react';
import type { CompareRequest, Problem } from '../../core/view-models/types';
import { isTouch } from '../app/appearance';
import { watchUser } from '../app/attention';
import { type Choices } from '../app/client-state';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { settings, useView } from '../app/use-view';
import { beginComparing, compareDraftOf, finishComparing, requestOf } from '../compare/compare-draft';
import { IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { StatusIcon } from '../controls/status-icon';
import { attachmentsOf, commandIn, setAttachments } from '../drafts/message-drafts';
import { GoalBar, GoalButton } from '../goals/goal-control';
import { AbilityNotices } from './ability-notices';
import { attach, isImage, uploadsOf, useDroppedFiles } from './attach-files';
import { AttachButton, Attachments } from './attachments';
import { EffortPicker } from './effort-picker';
import { FolderNotices } from './folder-notices';
import { FolderPicker } from './folder-picker';
import { MessageBox } from './message-box';
import { ModePicker } from './mode-picker';
import { ModelPicker } from './model-picker';
import { rememberPrompt, useMessageText } from './prompt-history';
import { SandboxStatus } from './sandbox-status';
import { runSlash, useSlashCommands } from './slash-commands';

const CompareSetup = lazy(async () => ({ default: (await import('../compare/compare-setup')).CompareSetup }));

const STEER_KEYS = navigator.userAgent.includes('Mac') ? '⌘↩' : 'Ctrl+Enter';

export interface Outgoing {
  text: string;
  images: { name: string; data: string }[];
  files?: Outgoing['images'];
  /** Set for a `!command`, which runs in the terminal and starts no turn. */
  command?: string;
  compare?: CompareRequest;
}

export interface Sending {
  steers: boolean;
  /** Whether the user is still at this box, since pressing Enter. */
  hasStayed: () => boolean;
}

/** The sessions whose message is on its way. It is still in the box, even after a look at another page. */
const underWay = observable.set<string | null>();

interface Props {
  sessionId: string | null;
  choices: Choices;
  recentFolders: string[];
  isTour?: boolean;
  /** What the chat already says is wrong, and need not be said twice. */
  shownProblem?: Problem;
  /** In place of the usual words in the empty box. */
  placeholder?: string;
  onChoose: (changes: Partial<Choices>) => void;
  /** Resolves once the message is safely in the log. Until then it stays in the box. */
  onSend: (message: Outgoing, how: Sending) => Promise<void>;
  /** Given while a turn is running. */
  onStop?: () => void;
  /** Stands beside the send button. */
  children?: ReactNode;
}

export const Composer = observer(function Composer(props: Props): ReactElement {
  const { sessionId, choices, isTour, onSend, onStop } = props;
  const folder = useView('folder', choices.workspace ?? '').state;
  const mode = choices.mode ?? folder?.startingMode ?? 'normal';
  const sending = useAction();
  const message = useMessageText(sessionId);
  const place = { id: sessionId, folder: choices.workspace };
  useDroppedFiles(place, isTour);

  const usualModel = choices.model ?? (folder?.model ? { model: folder.model } : null);
  const comparing = isTour ? undefined : compareDraftOf(sessionId, usualModel);
  const attached = attachmentsOf(sessionId);
  const hasMessage = message.text.trim() !== '' || attached.length > 0;
  const isCommand = !isTour && commandIn(message.text) !== undefined;
  const canQueue = onStop !== undefined && !isTour;
  const canSend = hasMessage && !underWay.has(sessionId) && (!onStop || canQueue);

  // A problem with the folder or its config has its own card, and a refusal that it caused goes with it.
  const { clear } = sending;
  useEffect(() => reaction(() => folder?.problem, clear), [folder, clear]);

  // So does one for want of a key or a model.
  useEffect(
    () => reaction(() => JSON.stringify([settings.state?.providers, settings.state?.model]), clear),
    [clear],
  );

  // A refusal is about the text, so it goes when the user empties the box.
  useEffect(() => {
    if (!hasMessage) clear();
  }, [hasMessage, clear]);

  const choose = (changes: Partial<Choices>): void => {
    sending.clear();
    props.onChoose(changes);
  };
  const commands = useSlashCommands(sessionId, choices.workspace, isTour);

  const send = async (text: string, how: Sending): Promise<void> => {
    const compare = comparing && requestOf(comparing, choices.workspace);
    await onSend({ text, ...uploadsOf(attached), compare }, how);
    if (compare) finishComparing(sessionId, compare);
    setAttachments(
      sessionId,
      attachmentsOf(sessionId).filter((each) => !attached.includes(each)),
    );
  };

  const submit = (typed = message.text, steers = false): void => {
    const isSlash = typed.trimStart().startsWith('/');
    if (isSlash ? underWay.has(sessionId) : !canSend) return;

    const hasStayed = watchUser(document.getElementById('message'));
    const deliver = async (): Promise<void> => {
      const text = isSlash ? await runSlash(typed, sessionId, choices.workspace) : typed;
      if (text !== undefined) {
        const how = { steers, hasStayed };
        // Attachments wait for a message.
        await (isCommand ? onSend({ text, images: [], command: commandIn(typed) }, how) : send(text, how));
        rememberPrompt(typed);
      }
      message.clear();
    };

    runInAction(() => underWay.add(sessionId));
    sending.run(() => deliver().finally(() => runInAction(() => underWay.delete(sessionId))));
  };

  // Copied text often comes with a picture of itself, and a copied file with its name or address.
  const onPaste = (event: ClipboardEvent): void => {
    const files = [...event.clipboardData.files];
    const text = event.clipboardData.getData('text');
    const isOfFiles = !text || files.some(({ name }) => text.includes(name) || text.startsWith('file://'));
    if (files.length === 0 || !isOfFiles || isTour) return;

    event.preventDefault();
    attach(place, files);
  };

  return (
    <div className="composer-area">
      {sending.problem &&
        !folder?.problem &&
        sending.problem.message.key !== props.shownProblem?.message.key && (
          <ProblemCard problem={sending.problem} />
        )}
      {sending.isBusy && message.text.trimStart().startsWith('/') && (
        <output className="composer-progress placeholder-late">
          <StatusIcon status="running" />
          {t('composer.runningCommand', { command: message.text.trim().split(/\s/, 1).join('') })}
        </output>
      )}
      {folder && <FolderNotices path={choices.workspace} folder={folder} />}

      {!isTour && <AbilityNotices choices={choices} hasImages={attached.some(isImage)} />}

      {isCommand && (
        <output className="composer-progress">
          <SquareTerminal />
          {t('terminal.hint')}
        </output>
      )}

      <div className={isCommand ? 'composer composer-command' : 'composer'}>
        {!isTour && <GoalBar sessionId={sessionId} />}
        {comparing && (
          <Suspense>
            <CompareSetup sessionId={sessionId} folder={choices.workspace} mode={mode} draft={comparing} />
          </Suspense>
        )}
        <Attachments sessionId={sessionId} />
        <MessageBox
          sessionId={sessionId}
          folder={choices.workspace}
          message={message}
          commands={commands}
          placeholder={
            props.placeholder ??
            (canQueue
              ? t(isTouch.get() ? 'remote.queueByTouch' : 'queue.placeholder', { keys: STEER_KEYS })
              : t(sessionId ? 'composer.next' : 'composer.first'))
          }
          onPaste={onPaste}
          onSubmit={submit}
        />

        <div className="composer-bar">
          {!isTour && <AttachButton place={place} />}
          {!isTour && (
            <FolderPicker
              path={choices.workspace}
              recent={props.recentFolders}
              isLocked={Boolean(onStop)}
              onChoose={(workspace) => choose({ workspace })}
            />
          )}
          <ModePicker mode={mode} onChoose={(chosen) => choose({ mode: chosen })} />
          {!isTour && !comparing && (
            <ModelPicker
              choice={choices.model}
              defaultModel={folder?.model ?? null}
              onChoose={(model) => choose({ model })}
              onCompare={() => beginComparing(sessionId)}
            />
          )}
          {!isTour && (
            <EffortPicker
              effort={choices.effort ?? null}
              usual={folder?.effort ?? null}
              onChoose={(effort) => choose({ effort })}
            />
          )}
          {!isTour && <GoalButton sessionId={sessionId} folder={choices.workspace} mode={mode} />}
          <div className="composer-end">
            {props.children}
            {canQueue && hasMessage && (
              <IconButton
                look="primary"
                className="composer-queue"
                icon={isCommand ? ArrowUp : ListEnd}
                label={t(isCommand ? 'terminal.run' : 'queue.add')}
                disabled={!canSend}
                onClick={() => submit()}
              />
            )}
            {onStop ? (
              <IconButton
                look="plain"
                className="composer-stop"
                icon={Square}
                label={t('action.stop')}
                onClick={onStop}
              />
            ) : (
              <IconButton
                look="primary"
                icon={ArrowUp}
                label={t(isCommand ? 'terminal.run' : 'action.send')}
                disabled={!canSend}
                onClick={() => submit()}
              />
            )}
          </div>
        </div>
      </div>
      {mode === 'auto' && <SandboxStatus whenAvailable="sandboxStatus.active" />}
    </div>
  );
});
