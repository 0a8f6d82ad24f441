import './extensions.css';
import {
  Check,
  CircleAlert,
  CircleDashed,
  CircleOff,
  Hand,
  KeyRound,
  LoaderCircle,
  Minus,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { ExtensionAction, ExtensionState, SwitchedKind } from '../../core/view-models/types';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { useDraft } from '../drafts/use-draft';
import { McpEditor, type ServerDraft } from './mcp-editor';
import { UnhonouredList } from './unhonoured-list';

const LOOKS: Record<ExtensionState['status'], [LucideIcon, string]> = {
  ready: [Check, 'tone-good'],
  idle: [CircleDashed, 'muted'],
  starting: [LoaderCircle, 'tone-busy spin'],
  off: [CircleOff, 'muted'],
  unset: [Minus, 'muted'],
  waiting: [Hand, 'tone-warn'],
  signIn: [KeyRound, 'tone-warn'],
  failed: [CircleAlert, 'tone-bad'],
  partial: [TriangleAlert, 'tone-warn'],
  unsupported: [CircleOff, 'tone-warn'],
};

const ORDER: ExtensionAction[] = ['signIn', 'signOut', 'check', 'remove', 'enable', 'disable'];

/** What needs the user comes first, and what came with Cairn last. */
function rankOf({ status, origin }: ExtensionState): number {
  if (
    ['failed', 'waiting', 'signIn', 'partial', 'unsupported'].includes(status) &&
    origin?.owner !== 'built-in'
  )
    return 0;
  return origin?.owner === 'built-in' ? 2 : 1;
}

export const ExtensionList = observer(function ExtensionList(props: {
  kind: SwitchedKind;
  states: ExtensionState[];
  folder: string | null;
}): ReactElement {
  const { kind, folder } = props;
  const states = props.states.filter((state) => state.kind === kind).sort((a, b) => rankOf(a) - rankOf(b));
  if (states.length === 0) return <p className="muted">{t(`extensions.empty.${kind}`)}</p>;

  const keys = states.map(({ name, origin }) => `${name} ${origin?.path}`);
  return (
    <ul className="settings-list" aria-label={t(`extensions.kind.${kind}`)}>
      {states.map((state, index) => {
        const key = keys[index] ?? '';
        return (
          <Row key={keys.indexOf(key) === index ? key : `${key} ${index}`} state={state} folder={folder} />
        );
      })}
    </ul>
  );
});

const Row = observer(function Row({
  state,
  folder,
}: {
  state: ExtensionState;
  folder: string | null;
}): ReactElement {
  const { kind, name, status, origin, description, runs, detail, provides = [], actions = [] } = state;
  const { run, problem, isBusy } = useAction();
  const [isRemoving, setRemoving] = useState(false);
  const [Icon, tone] = LOOKS[status];

  // A server that can be removed is in the user's own config. What is typed into it may be a key.
  const isOwnServer = kind === 'mcp' && actions.includes('remove');
  const [draft, setDraft, closeEditor] = useDraft<ServerDraft | undefined>(
    ['mcp', 'edit', name],
    undefined,
    () => true,
  );
  const edit = (): void =>
    run(() => engine.call('mcp.read', { name }).then((opened) => setDraft({ opened, edited: opened })));

  const act = (action: ExtensionAction): void => {
    setRemoving(false);
    run(() => engine.call('extension.act', { folder, kind, name, action }));
  };
  const isSigningIn = actions.includes('cancelSignIn');
  const offered: ExtensionAction[] = isSigningIn ? ['cancelSignIn'] : ORDER;
  const button = (action: ExtensionAction): ReactElement => (
    <Button
      key={action}
      look={action === 'signIn' || isSigningIn ? 'plain' : 'quiet'}
      disabled={isBusy && !isSigningIn}
      aria-label={`${t(`extensions.action.${action}`)}: ${visibleLine(name)}`}
      onClick={() => (action === 'remove' ? setRemoving(true) : act(action))}
    >
      {t(`extensions.action.${action}`)}
    </Button>
  );

  return (
    <li className="extension">
      <Icon className={tone} />
      <div>
        <div className="extension-head">
          <strong className="truncate" title={name}>
            {visibleLine(kind === 'hook' ? name.replace(/-\w{8}$/, '') : name)}
          </strong>
          {origin && (
            <span className="badge">
              {origin.plugin && kind !== 'plugin'
                ? origin.plugin.name
                : t(`extensions.owner.${origin.owner}`)}
            </span>
          )}
          <small>{t(`extensions.status.${status}`)}</small>
          <span className="spacer" />
          {isOwnServer && !draft && !isRemoving && !isSigningIn && (
            <Button
              look="quiet"
              disabled={isBusy}
              aria-label={t('settings.edit', { name: visibleLine(name) })}
              onClick={edit}
            >
              {t('extensions.edit')}
            </Button>
          )}
          {isRemoving ? (
            <>
              <Button look="quiet" onClick={() => setRemoving(false)}>
                {t('action.cancel')}
              </Button>
              <Button onClick={() => act('remove')}>{t('action.remove')}</Button>
            </>
          ) : (
            offered.filter((action) => actions.includes(action)).map(button)
          )}
        </div>
        {description && <small className="extension-about">{visibleText(description)}</small>}
        {isSigningIn && <small className="extension-about">{t('extensions.signingIn')}</small>}
        {detail && !isSigningIn && (
          <small className={status === 'failed' ? 'tone-bad' : 'extension-about'}>
            {visibleText(say(detail))}
          </small>
        )}
        {status !== 'off' && status !== 'unsupported' && (
          <UnhonouredList parts={state.unhonoured} within={origin?.path} />
        )}
        {runs && <code>{visibleText(runs)}</code>}
        {provides.length > 0 && (
          <details>
            <summary>{t('extensions.provides', { count: provides.length })}</summary>
            <small>{visibleLine(provides.join(', '))}</small>
          </details>
        )}
        {origin?.path && origin.owner !== 'built-in' && !(detail && say(detail).includes(origin.path)) && (
          <small className="truncate" title={origin.path}>
            {visibleLine(origin.path)}
          </small>
        )}
        {isOwnServer && draft && (
          <McpEditor name={name} draft={draft} onChange={setDraft} onClose={closeEditor} />
        )}
        {isRemoving && kind === 'plugin' && <Callout tone="warn" text={t('plugin.removing')} />}
        {problem && <ProblemCard problem={problem} />}
      </div>
    </li>
  );
});
