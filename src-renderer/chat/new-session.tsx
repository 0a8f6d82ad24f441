import './welcome.css';
import { Bug, FolderTree, ScanSearch, type LucideIcon } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import logo from '../../resources/icons/icon.svg';
import { focusComposer, openSession } from '../app/actions';
import { setDraft, ui, updateUi } from '../app/client-state';
import { engine } from '../app/connection';
import { folderName, t } from '../app/language';
import { Composer, type Outgoing } from '../composer/composer';
import { Button } from '../controls/button';
import { spendTip } from '../tips/spend-tip';
import { Tip } from '../tips/tip';
import { WorktreeChoice } from '../worktrees/worktree-choice';
import { Header } from './header';

const IDEAS: ['explain' | 'fix' | 'tidy', LucideIcon][] = [
  ['explain', ScanSearch],
  ['fix', Bug],
  ['tidy', FolderTree],
];

/** A session before its first message. Nothing is stored until that is sent. */
export const NewSession = observer(function NewSession({
  recentFolders,
}: {
  recentFolders: string[];
}): ReactElement {
  const choices = ui.newSession;

  // The choice is made for one folder, and does not follow the user to another.
  const [worktreeOf, setWorktreeOf] = useState<string | null>(null);
  const inWorktree = worktreeOf !== null && worktreeOf === choices.workspace;

  const start = async ({ text, images, files }: Outgoing): Promise<void> => {
    // A command such as `/plan` may just have changed the choices.
    const { model, ...latest } = ui.newSession;
    const id = await engine.call('session.start', {
      ...latest,
      model: model && { ...model },
      text,
      images,
      files,
      inWorktree,
    });
    if (inWorktree) spendTip('worktree');

    // Whatever was typed while the message was on its way goes along to the new session.
    // A draft that stood behind a recalled prompt stays where it is.
    if (ui.drafts['']?.startsWith(text)) {
      setDraft(id, ui.drafts[''].slice(text.length));
      setDraft(null, '');
    }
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
              disabled={Boolean(ui.drafts[''])}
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
