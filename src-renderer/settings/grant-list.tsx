import { observer } from 'mobx-react-lite';
import { type ReactElement } from 'react';
import type { Grant } from '../../core/view-models/types';
import { visibleLine } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { RuleEditor } from '../approval/rule-editor';
import { Button } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { dropDrafts } from '../drafts/draft-store';
import { useDraft } from '../drafts/use-draft';

export const FolderGrants = observer(function FolderGrants(props: {
  grants: { folder: string; rule: string }[];
}): ReactElement {
  return (
    <>
      <h4>{t('settings.grants')}</h4>
      <ul className="settings-list" aria-label={t('settings.grants')}>
        {props.grants.length === 0 && <li className="muted">{t('settings.noGrants')}</li>}
        {props.grants.map(({ folder, rule }) => (
          <GrantRow key={`${folder}\n${rule}`} grant={{ folder, rule }} folder={folder} />
        ))}
      </ul>
    </>
  );
});

export const SessionGrants = observer(function SessionGrants({ id }: { id: string }): ReactElement {
  const view = useView('session', id);
  const session = view.state;

  return (
    <>
      <h4>{t('grants.session')}</h4>
      {session ? (
        <ul className="settings-list" aria-label={t('grants.session')}>
          {session.grants.length === 0 && <li className="muted">{t('grants.noneInSession')}</li>}
          {session.grants.map((rule) => (
            <GrantRow key={rule} grant={{ session: id, rule }} folder={session.workspace} />
          ))}
        </ul>
      ) : (
        <Placeholder view={view} />
      )}
    </>
  );
});

const GrantRow = observer(function GrantRow(props: { grant: Grant; folder: string | null }): ReactElement {
  const { grant, folder } = props;
  const draftKey = ['grant', JSON.stringify(grant)];
  const [isEditing, setEditing] = useDraft([...draftKey, 'shown'], false);
  const { run, isBusy, problem, clear } = useAction();

  const stopEditing = (): void => {
    clear();
    dropDrafts(draftKey);
  };
  const save = (rule: string): void =>
    run(() => engine.call('grant.edit', { grant, rule }).then(stopEditing));

  const editButtons = (rules: string[] | null): ReactElement => {
    const rule = rules?.[0];
    return (
      <>
        <Button onClick={stopEditing}>{t('action.cancel')}</Button>
        <Button look="primary" disabled={!rule || isBusy} onClick={() => rule && save(rule)}>
          {t('action.save')}
        </Button>
      </>
    );
  };

  return (
    <li className="grant">
      <div>
        <code>{visibleLine(grant.rule)}</code>
        {'folder' in grant && <small>{visibleLine(grant.folder)}</small>}
      </div>
      <Button
        look="quiet"
        aria-expanded={isEditing}
        onClick={() => (isEditing ? stopEditing() : setEditing(true))}
      >
        {t('grants.edit')}
      </Button>
      <Button onClick={() => run(() => engine.call('grant.revoke', grant).then(stopEditing))}>
        {t('settings.revoke')}
      </Button>

      {isEditing && (
        <RuleEditor
          draftKey={draftKey}
          initial={[grant.rule]}
          folder={folder}
          onEdit={clear}
          buttons={editButtons}
        />
      )}
      {problem && <ProblemCard problem={problem} />}
    </li>
  );
});
