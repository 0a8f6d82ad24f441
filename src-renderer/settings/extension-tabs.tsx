import { observer } from 'mobx-react-lite';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import type { SettingsPage, SwitchedKind } from '../../core/view-models/types';
import { folderName, say, t } from '../app/language';
import { useView } from '../app/use-view';
import { Callout } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { ReviewButton } from '../trust/trust-dialog';
import { ExtensionList } from './extension-list';
import { Marketplaces } from './marketplaces';
import { RemovedServers } from './mcp-editor';
import { McpForm } from './mcp-form';
import { PluginForm } from './plugin-form';
import { InShownFolder } from './shown-folder';
import { WebSearchForm } from './web-search-form';

interface Props {
  page: Exclude<SettingsPage, 'models' | 'permissions' | 'memory' | 'worktrees'>;
  kinds: SwitchedKind[];
  /** The page's own form. */
  children?: ReactNode;
}

function ExtensionPage(props: Props): ReactElement {
  return <InShownFolder render={(folder) => <InFolder {...props} folder={folder} />} />;
}

const InFolder = observer(function InFolder({
  page,
  kinds,
  folder,
  children,
}: Props & { folder: string | null }): ReactElement {
  const view = useView('extensions', folder ?? '');
  const untrusted = useView('folder', folder ?? '').state?.untrusted;
  if (!view.state) return <Placeholder view={view} />;

  const { states, problems } = view.state;
  const isWaiting = states.some(
    ({ kind, status }) => kinds.some((each) => each === kind) && status === 'waiting',
  );

  return (
    <>
      <p className="muted">
        {t(`extensions.about.${page}`)} {folder && t('extensions.inFolder', { name: folderName(folder) })}
      </p>
      {problems.map((problem) => (
        <Callout key={say(problem)} tone="warn" text={say(problem)} />
      ))}
      {isWaiting && untrusted && folder && (
        <Callout tone="info" text={t('trust.offer')}>
          <ReviewButton path={folder} />
        </Callout>
      )}
      {page === 'tools' && children}
      {kinds.map((kind, index) => (
        <Fragment key={kind}>
          {index > 0 && <h4>{t(`extensions.kind.${kind}`)}</h4>}
          <ExtensionList kind={kind} states={states} folder={folder} />
        </Fragment>
      ))}
      {page !== 'tools' && children}
    </>
  );
});

export function McpTab(): ReactElement {
  return (
    <ExtensionPage page="mcp" kinds={['mcp']}>
      <RemovedServers />
      <McpForm />
    </ExtensionPage>
  );
}

export function SkillsTab(): ReactElement {
  return <ExtensionPage page="skills" kinds={['skill', 'command', 'agent']} />;
}

export function HooksTab(): ReactElement {
  return <ExtensionPage page="hooks" kinds={['hook']} />;
}

export function PluginsTab(): ReactElement {
  return (
    <ExtensionPage page="plugins" kinds={['plugin']}>
      <PluginForm />
      <Marketplaces />
    </ExtensionPage>
  );
}

export function ToolsTab(): ReactElement {
  return (
    <ExtensionPage page="tools" kinds={['tool', 'lsp', 'remote']}>
      <WebSearchForm />
    </ExtensionPage>
  );
}
