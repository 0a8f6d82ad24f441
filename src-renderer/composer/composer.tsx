import './composer.css';
import { ArrowUp, ListEnd, Square } from 'lucide-react';
import { reaction } from 'mobx';
import { observer } from 'mobx-react-lite';
import { useEffect, type ClipboardEvent, type ReactElement, type ReactNode } from 'react';
import type { Problem } from '../../core/view-models/types';
import { isTouch } from '../app/appearance';
import { setAttachments, ui, type Choices } from '../app/client-state';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { AbilityNotices } from './ability-notices';
import { attach, isImage, useDroppedFiles } from './attach-files';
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

const STEER_KEYS = navigator.userAgent.includes('Mac') ? '⌘↩' : 'Ctrl+Enter';

export interface Outgoing {
  text: string;
  images: { name: string; data: string }[];
  files?: Outgoing['images'];
}

interface Props {
  sessionId: string | null;
  choices: Choices;
  recentFolders: string[];
  isTour?: boolean;
  /** What the chat already says is wrong, and need not be said twice. */
  shownProblem?: Problem;
  onChoose: (changes: Partial<Choices>) => void;
  /** Resolves once the message is safely in the log. Until then it stays in the box. */
  onSend: (message: Outgoing, steers: boolean) => Promise<void>;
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

  const attached = ui.attachments[sessionId ?? ''] ?? [];
  const hasMessage = message.text.trim() !== '' || attached.length > 0;
  const canQueue = onStop !== undefined && !isTour;
  const canSend = hasMessage && !sending.isBusy && (!onStop || canQueue);

  // A problem with the folder or its config has its own card, and a refusal that it caused goes with it.
  const { clear } = sending;
  useEffect(() => reaction(() => folder?.problem, clear), [folder, clear]);

  const choose = (changes: Partial<Choices>): void => {
    sending.clear();
    props.onChoose(changes);
  };
  const commands = useSlashCommands(sessionId, choices.workspace, isTour);

  const send = async (text: string, steers: boolean): Promise<void> => {
    const uploads = (areImages: boolean): Outgoing['images'] =>
      attached.filter((each) => isImage(each) === areImages).map(({ name, data }) => ({ name, data }));

    await onSend({ text, images: uploads(true), files: uploads(false) }, steers);
    setAttachments(
      sessionId,
      (ui.attachments[sessionId ?? ''] ?? []).filter((each) => !attached.includes(each)),
    );
  };

  const submit = (typed = message.text, steers = false): void => {
    const isSlash = typed.trimStart().startsWith('/');
    if (isSlash ? sending.isBusy : !canSend) return;

    sending.run(async () => {
      const text = isSlash ? await runSlash(typed, sessionId, choices.workspace) : typed;
      if (text !== undefined) {
        await send(text, steers);
        rememberPrompt(typed);
      }
      message.clear();
    });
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
      {folder && <FolderNotices path={choices.workspace} folder={folder} />}

      {!isTour && <AbilityNotices choices={choices} hasImages={attached.some(isImage)} />}

      <div className="composer">
        <Attachments sessionId={sessionId} />
        <MessageBox
          sessionId={sessionId}
          folder={choices.workspace}
          message={message}
          commands={commands}
          placeholder={
            canQueue
              ? t(isTouch.get() ? 'remote.queueByTouch' : 'queue.placeholder', { keys: STEER_KEYS })
              : t(sessionId ? 'composer.next' : 'composer.first')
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
          {!isTour && (
            <ModelPicker
              choice={choices.model}
              defaultModel={folder?.model ?? null}
              onChoose={(model) => choose({ model })}
            />
          )}
          {!isTour && (
            <EffortPicker
              effort={choices.effort ?? null}
              usual={folder?.effort ?? null}
              onChoose={(effort) => choose({ effort })}
            />
          )}
          <span className="spacer" />
          {props.children}
          {canQueue && hasMessage && (
            <IconButton
              look="primary"
              className="composer-queue"
              icon={ListEnd}
              label={t('queue.add')}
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
              label={t('action.send')}
              disabled={!canSend}
              onClick={() => submit()}
            />
          )}
        </div>
      </div>
      {mode === 'auto' && <SandboxStatus whenAvailable="sandboxStatus.active" />}
    </div>
  );
});
