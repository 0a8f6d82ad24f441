import { observable, runInAction } from 'mobx';
import type {
  Image,
  ModelChoice,
  RewindChoiceGroup,
  RewindPlan,
  RewindResult,
} from '../../core/view-models/types';
import { splitAttached } from '../../resources/translations/attached-text';
import { visibleText } from '../../resources/translations/visible-text';
import { focusComposer, openSession, showLater, showToast } from '../app/actions';
import { ui } from '../app/client-state';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { problemOf } from '../app/use-action';
import { ANY_FILE, uploadsOf } from '../composer/attach-files';
import { attachmentsOf, draftOf, setAttachments, setDraft, type Attachment } from '../drafts/message-drafts';

const MAX_NAMES_IN_TOAST = 3;

export interface Message {
  text: string;
  /** With the files that are no images. */
  images: Attachment[];
}

/** A wish to go back to before a turn. `edit` and `regenerate` then send the message, and the others hand it back. `rest` restores the files that a rewind has left, and `undo` all the files. `answer` goes to another answer to the message. */
export interface GoingBack {
  purpose: 'rewind' | 'edit' | 'regenerate' | 'fork' | 'rest' | 'undo' | 'answer';
  id: string;
  title: string;
  turn: number;
  message: Message;
  answer?: number;
  /** The model that answers from here on, if it is to change. `null` is the default one. */
  model?: ModelChoice | null;
  /** Called once the turn has been taken back. */
  onDone?: () => void;
}

export interface Choice {
  what: 'files' | 'conversation' | 'both';
  names: string[];
  groups: RewindChoiceGroup[];
}

/** What the preview is open for. */
export const asking = observable.box<(GoingBack & { plan?: RewindPlan }) | null>(null, { deep: false });

/** How many messages have been sent again, for the chat to scroll to. */
export const resent = observable.box(0);

/** How many rewinds have been made or undone, for a search to look again. */
export const rewinds = observable.box(0);

/** The sessions whose latest rewind has left files as they were. */
export const partlyRewound = observable.set<string>();

/** By session, what each rewind put into the composer, for its undo to take out. `null` is one that put nothing. */
const handedBack = new Map<string, (Message | null)[]>();

export function ask(wish: ReturnType<typeof asking.get>): void {
  runInAction(() => asking.set(wish));
}

/** A rewind is always previewed. The rest are only if files or attempts are at stake. */
export async function begin(wish: GoingBack, show = showLater()): Promise<void> {
  const preview = (plan?: RewindPlan): void =>
    show(() => {
      if (ui.openSession !== wish.id) openSession(wish.id);
      ask({ ...wish, plan });
    }, t('late.preview'));
  if (wish.purpose === 'rewind' || wish.purpose === 'rest') return preview();

  const plan = await engine.call('rewind.preview', { id: wish.id, turn: wish.turn, answer: wish.answer });
  if (
    plan.obstacle ||
    ((plan.filesWith || plan.hasOpenComparison || plan.isImported) && wish.purpose !== 'fork') ||
    plan.groups.some(({ kind }) => kind !== 'commands')
  )
    preview(plan);
  else await carryOut(wish, plan, { what: 'conversation', names: [], groups: [] }, show);
}

export async function beginAtLatest(
  id: string,
  purpose: GoingBack['purpose'],
  model?: GoingBack['model'],
): Promise<void> {
  const show = showLater();
  const { turn, title, ...stored } = await engine.call('rewind.latest', { id });
  await begin({ purpose, id, turn, title, model, message: await loadMessage(id, stored) }, show);
}

export async function carryOut(
  wish: GoingBack,
  { token }: RewindPlan,
  choice: Choice,
  show = showLater(),
): Promise<void> {
  const { purpose, id, turn, message, answer, model } = wish;
  const rewind = async (what: Choice['what']): Promise<void> => {
    const result = await engine.call('rewind.apply', { id, turn, answer, token, ...choice, what });
    report(id, result, result.kept.count + result.failed.count > 0);
  };

  if (purpose === 'fork') {
    if (choice.what === 'both') await rewind('files');
    const fork = await engine.call('session.fork', {
      id,
      turn,
      title: t('rewind.forkTitle', { title: wish.title }),
    });
    ask(null);
    putInComposer(fork.id, message);
    return show(() => openSession(fork.id), t('late.fork'));
  }

  await rewind(choice.what);
  ask(null);
  wish.onDone?.();
  if (purpose === 'rest' || purpose === 'answer') return focusComposer();

  const handBack = (given: Message | null): void => {
    handedBack.set(id, [...(handedBack.get(id) ?? []), given]);
    if (given) putInComposer(id, given);
    focusComposer();
  };
  if (purpose === 'rewind' || purpose === 'undo') return handBack(choice.what === 'files' ? null : message);

  try {
    if (model !== undefined) await engine.call('session.update', { id, model });
    await engine.call('session.message', { id, text: message.text, ...uploadsOf(message.images) });
    runInAction(() => resent.set(resent.get() + 1));
    focusComposer();
  } catch (error) {
    handBack(message);
    showToast({ text: `${t('rewind.notSent')} ${say(problemOf(error).message)}`, isError: true });
  }
}

export async function undo(id: string): Promise<void> {
  report(id, await engine.call('rewind.undo', { id }), false);
  focusComposer();

  const message = handedBack.get(id)?.pop();
  if (!message) return;

  // A message that has been worked on since is a draft, and stays.
  const draft = draftOf(id);
  if (message.text && !`${draft}\n\n`.startsWith(`${message.text}\n\n`)) return;
  if (message.text) setDraft(id, draft.slice(message.text.length + 2));
  setAttachments(
    id,
    attachmentsOf(id).filter((image) => !message.images.some((own) => own.id === image.id)),
  );
}

/** A stored message as the composer would hold it. */
export async function loadMessage(
  id: string,
  { text: stored, images }: { text: string; images: Image[] },
): Promise<Message> {
  const { text, files } = splitAttached(stored);
  const loaded: Attachment[] = [];

  for (const { file, name, mediaType } of images) {
    const data = await engine.call('session.image', { id, file });
    if (data) loaded.push({ id: `${file}-${loaded.length}-${Date.now()}`, name, mediaType, data });
    else showToast({ text: t('rewind.imageGone', { name }), isError: true });
  }
  for (const { hash, name } of files) {
    const data = await engine.call('session.attachedFile', { id, hash, name });
    if (data !== undefined)
      loaded.push({ id: `${hash}-${loaded.length}-${Date.now()}`, name, mediaType: ANY_FILE, data });
    else showToast({ text: t('attach.unreadable', { name }), isError: true });
  }
  return { text, images: loaded };
}

/** What was being typed stays, after it. */
export function putInComposer(id: string, { text, images }: Message): void {
  setDraft(id, [text, draftOf(id)].filter(Boolean).join('\n\n'));
  setAttachments(id, [...images, ...attachmentsOf(id)]);
}

function report(id: string, result: RewindResult, isPartial: boolean): void {
  runInAction(() => {
    rewinds.set(rewinds.get() + 1);
    if (isPartial) partlyRewound.add(id);
    else partlyRewound.delete(id);
  });

  for (const kind of ['kept', 'failed'] as const) {
    const { count, names } = result[kind];
    const listed = names.slice(0, MAX_NAMES_IN_TOAST).map((name) => visibleText(name));
    if (count > listed.length) listed.push(t('changes.more', { count: count - listed.length }));

    const text = t(`rewind.${kind}`, { names: listed.join(', ') });
    const cause = kind === 'failed' && result.problem ? ` ${say(result.problem.message)}` : '';
    if (count > 0) showToast({ text: text + cause, isError: kind === 'failed' });
  }
  if (result.trashed) showToast({ text: t('rewind.trashed', { count: result.trashed.count }) });
}
