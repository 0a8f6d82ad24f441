import './welcome.css';
import {
  Bug,
  ChartColumn,
  FileText,
  FolderTree,
  Presentation,
  ScanSearch,
  type LucideIcon,
} from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { type ReactElement } from 'react';
import logo from '../../resources/icons/icon.svg';
import { focusComposer, openSession, showLater } from '../app/actions';
import { ui, updateUi } from '../app/client-state';
import { engine } from '../app/connection';
import { folderName, t } from '../app/language';
import { Composer, type Outgoing, type Sending } from '../composer/composer';
import { Button } from '../controls/button';
import { attachmentsOf, draftOf, sessionKey, setAttachments, setDraft } from '../drafts/message-drafts';
import { useDraft } from '../drafts/use-draft';
import { firstGoal, keepFirstGoal } from '../goals/goal-choice';
import { spendTip } from '../tips/spend-tip';
import { Tip } from '../tips/tip';
import { WorktreeChoice } from '../worktrees/worktree-choice';
import { Header } from './header';

const IDEAS: ['explain' | 'report' | 'figures' | 'deck' | 'fix' | 'tidy', LucideIcon][] = [
  ['explain', ScanSearch],
  ['report', FileText],
  ['figures', ChartColumn],
  ['deck', Presentation],
  ['tidy', FolderTree],
  ['fix', Bug],
];

/** A session before its first message. Nothing is stored until that is sent. */
export const NewSession = observer(function NewSession({
  recentFolders,
}: {
  recentFolders: string[];
}): ReactElement {
  const choices = ui.newSession;

  // The choice is made for one folder, and does not follow the user to another.
  const [worktreeOf, setWorktreeOf] = useDraft<string | null>(sessionKey(null, 'worktree'), null);
  const inWorktree = worktreeOf !== null && worktreeOf === choices.workspace;

  const start = async (
    { text, images, files, command, compare }: Outgoing,
    { hasStayed }: Sending,
  ): Promise<void> => {
    // A command such as `/plan` may just have changed the choices.
    const { model, ...latest } = ui.newSession;
    const sent = command ? [] : attachmentsOf(null);
    const id = await engine.call('session.start', {
      ...latest,
      model: model && { ...model },
      text,
      images,
      files,
      command,
      compare,
      inWorktree,
      goal: firstGoal(),
    });
    keepFirstGoal(undefined);
    if (inWorktree) spendTip('worktree');
    setWorktreeOf(null);

    if (!hasStayed()) return showLater(hasStayed)(() => openSession(id), t('late.session'));

    // Whatever was typed or attached while the message was on its way goes along to the new session.
    // A draft that stood behind a recalled prompt stays where it is.
    if (draftOf(null).startsWith(text)) {
      setDraft(id, draftOf(null).slice(text.length));
      setDraft(null, '');
    }
    setAttachments(
      id,
      attachmentsOf(null).filter((each) => !sent.includes(each)),
    );
    setAttachments(null, sent);
    openSession(id);
  };

  const suggest = (text: string): void => {
    setDraft(null, text);
    if (choices.workspace) focusComposer();
    else updateUi({ isChoosingFolder: true });
  };

  return (
    <>
      <Header title={t('sidebar.new')} />
      <div className="welcome">
        <img src={logo} alt="" width={48} height={48} />
        <h2>
          {choices.workspace
            ? t('welcome.inFolder', { name: folderName(choices.workspace) })
            : t('welcome.title')}
        </h2>
        <p className="muted">{t(choices.workspace ? 'welcome.promise' : 'welcome.noFolder')}</p>
        <Composer
          sessionId={null}
          choices={choices}
          recentFolders={recentFolders}
          onChoose={(changes) => updateUi({ newSession: { ...choices, ...changes } })}
          onSend={start}
        />
        {choices.workspace && (
          <WorktreeChoice
            folder={choices.workspace}
            isChosen={inWorktree}
            onChoose={(isChosen) => setWorktreeOf(isChosen ? choices.workspace : null)}
          />
        )}
        <div className="welcome-ideas">
          {IDEAS.map(([idea, icon]) => (
            <Button
              key={idea}
              look="quiet"
              icon={icon}
              disabled={Boolean(draftOf(null))}
              onClick={() => suggest(t(`welcome.${idea}.prompt`))}
            >
              {t(`welcome.${idea}`)}
            </Button>
          ))}
        </div>
      </div>
      <Tip />
    </>
  );
});
