import './composer.css';
import { ArrowUp, ListEnd, Square } from 'lucide-react';
import { reaction } from 'mobx';
import { observer } from 'mobx-react-lite';
import {
  useEffect,
  useRef,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  type SyntheticEvent,
} from 'react';
import type { Problem } from '../../core/view-models/types';
import { setAttachments, setDraft, ui, type Choices } from '../app/client-state';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { isKey } from '../controls/field';
import { AbilityNotices } from './ability-notices';
import { attach, AttachButton, Attachments } from './attachments';
import { EffortPicker } from './effort-picker';
import { FolderNotices } from './folder-notices';
import { FolderPicker } from './folder-picker';
import { ModePicker } from './mode-picker';
import { ModelPicker } from './model-picker';
import { SandboxStatus } from './sandbox-status';

const STEER_KEYS = navigator.userAgent.includes('Mac') ? '⌘↩' : 'Ctrl+Enter';

export interface Outgoing {
  text: string;
  images: { name: string; data: string }[];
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
  const mode = choices.mode ?? folder?.mode ?? 'normal';
  const sending = useAction();
  const box = useRef<HTMLTextAreaElement>(null);

  const draftOf = (): string => ui.drafts[sessionId ?? ''] ?? '';
  const draft = draftOf();
  const attached = ui.attachments[sessionId ?? ''] ?? [];
  const hasMessage = draft.trim() !== '' || attached.length > 0;
  const canQueue = onStop !== undefined && !isTour;
  const canSend = hasMessage && !sending.isBusy && (!onStop || canQueue);

  useEffect(() => box.current?.focus(), [sessionId]);

  // A problem with the folder or its config has its own card, and a refusal that it caused goes with it.
  const { clear } = sending;
  useEffect(() => reaction(() => folder?.problem, clear), [folder, clear]);

  const send = (steers = false): void =>
    sending.run(async () => {
      await onSend({ text: draft, images: attached.map(({ name, data }) => ({ name, data })) }, steers);
      setAttachments(
        sessionId,
        (ui.attachments[sessionId ?? ''] ?? []).filter((image) => !attached.includes(image)),
      );
      if (draftOf().startsWith(draft)) setDraft(sessionId, draftOf().slice(draft.length));
    });

  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isKey(event, 'Enter') || event.shiftKey) return;
    event.preventDefault();
    if (canSend) send(event.ctrlKey || event.metaKey);
  };

  const takeFiles = (event: SyntheticEvent, files: FileList): void => {
    if (files.length === 0 || isTour) return;
    event.preventDefault();
    attach(sessionId, [...files]);
  };

  const choose = (changes: Partial<Choices>): void => {
    sending.clear();
    props.onChoose(changes);
  };

  return (
    <div className="composer-area">
      {sending.problem &&
        !folder?.problem &&
        sending.problem.message.key !== props.shownProblem?.message.key && (
          <ProblemCard problem={sending.problem} />
        )}
      {folder && <FolderNotices path={choices.workspace} folder={folder} />}

      {!isTour && <AbilityNotices choices={choices} hasImages={attached.length > 0} />}

      <div className="composer">
        <Attachments sessionId={sessionId} />
        {/* The wrapper holds a hidden copy of the text, and so grows with it. */}
        <div className="composer-text" data-text={draft.slice(0, 4000)}>
          <textarea
            id="message"
            ref={box}
            rows={1}
            aria-label={t('composer.label')}
            placeholder={
              canQueue
                ? t('queue.placeholder', { keys: STEER_KEYS })
                : t(sessionId ? 'composer.next' : 'composer.first')
            }
            value={draft}
            onChange={(event) => setDraft(sessionId, event.target.value)}
            onKeyDown={onKeyDown}
            onPaste={(event) =>
              event.clipboardData.getData('text') || takeFiles(event, event.clipboardData.files)
            }
            onDrop={(event) => takeFiles(event, event.dataTransfer.files)}
          />
        </div>

        <div className="composer-bar">
          {!isTour && <AttachButton sessionId={sessionId} />}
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
              onClick={() => send()}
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
              onClick={() => send()}
            />
          )}
        </div>
      </div>
      {mode === 'auto' && <SandboxStatus whenAvailable="sandboxStatus.active" />}
    </div>
  );
});
