import { lstat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { phrase, translate, type Phrase } from '../../resources/translations';
import { documentFormatOf, formatByName, type DocumentFormat } from '../documents/formats';
import { detectEncoding, namedEncoding, UTF8, type Encoding } from '../files/encoding';
import { withPathLock } from '../files/path-lock';
import { realLocation, shortPath } from '../files/real-path';
import { replaceFile } from '../files/replace-file';
import { MEGABYTE, readBytes } from '../files/text-file';
import type { Effects } from '../permissions/effects';
import { KEY_MASK } from '../model/providers';
import { holdsPrivateKey, holdsSecrets } from '../permissions/sensitive-paths';
import { diffTexts, type FileDiff } from '../workspace/file-diff';
import { keepReplaced } from '../workspace/replaced-files';
import { rememberMade } from './made-documents';
import { refuseTwin, respelling } from './path-spelling';
import {
  changeLimitOf,
  encodingSeen,
  hashOf,
  isUnread,
  MAX_CHANGE_MEGABYTES,
  refuseStale,
  seenAfterChange,
  type Sighting,
} from './seen-files';
import {
  aboutDocument,
  defineTool,
  resolvePath,
  ToolError,
  type Drafts,
  type Tool,
  type ToolContext,
  type ToolResult,
} from './tool';

const BEYOND_ASCII = /\P{ASCII}/u;

/** A file as it is on disk. One that does not exist has no bytes. */
export interface TextFile extends Sighting {
  realPath: string;
  encoding: Encoding;
  text: string;
  /** Set for a document, which has no `text`. */
  format?: DocumentFormat;
}

export interface Change {
  bytes: Buffer;
  /** For the approval and the result alike. */
  warnings?: Phrase[];
  /** For the model alone. */
  note?: string;
  /** Set for a document that holds nothing but what the call gave. */
  isMade?: boolean;
}

type Described<Args> = Pick<Tool<Args>, 'name' | 'description' | 'schema' | 'label' | 'isListed'>;

export interface FileChanger<Args> extends Described<Args> {
  /** Set where the call's arguments do not hold the old text, so that it could not be undone from them. */
  keepsReplaced?: boolean;
  effectsOn(path: string, call: { args: Args; workspace: string }): Effects;
  /** A tool refuses the kind of file for which it has no way. */
  change?(args: Args, file: TextFile): Change;
  changeDocument?(
    args: Args,
    file: TextFile & { format: DocumentFormat },
    context: ToolContext,
  ): Promise<Change>;
}

type Plan = Change & { file: TextFile; diff: FileDiff };

/** The preview and the run share one `change`, so what the user approves is what is written. */
export function fileChanger<Args extends { file_path: string }>(
  home: string,
  changer: FileChanger<Args>,
): Tool {
  const plan = async (args: Args, context: ToolContext, drafts?: Drafts): Promise<Plan> => {
    const file = await load(resolvePath(context.workspace, args.file_path), context, drafts);
    refuseStale(file);

    const { format } = file;
    if (format) return planDocument(changer, args, { ...file, format }, context);
    if (!changer.change) throw new ToolError(`${file.path} is not a document. Change it with edit_file.`);

    const change = changer.change(args, file);
    if (change.bytes.length > MAX_CHANGE_MEGABYTES * MEGABYTE)
      throw new ToolError(`${file.path} would hold more than ${MAX_CHANGE_MEGABYTES} MB. Use a command.`);

    const text = textOf(change.bytes, file.encoding);
    if (text.includes(KEY_MASK) && !file.text.includes(KEY_MASK) && context.hideKeys(file.text) !== file.text)
      throw new ToolError(
        `${KEY_MASK} is not in the file: it stands for a secret, which this would overwrite. Edit only the text around it.`,
      );

    return { ...change, file, diff: await diffTexts(file.text, text) };
  };

  const write = async (args: Args, context: ToolContext): Promise<ToolResult> => {
    const planned = await plan(args, context);
    const { file, bytes, diff, warnings = [], note } = planned;
    context.signal.throwIfAborted();

    const isKept =
      changer.keepsReplaced && !isSecret(file, context) && file.bytes?.length && !file.bytes.equals(bytes);
    const copy = isKept && file.bytes && (await keepReplaced(context.session.folder, file.path, file.bytes));
    if (planned.isMade) await rememberMade(home, bytes);
    await replaceFile(file.path, bytes);

    const verb = file.bytes ? 'Changed' : 'Created';
    const size =
      diff.document === 'unread'
        ? 'its text could not be compared'
        : `+${diff.added} -${diff.removed} ${file.format ? 'passages' : 'lines'}`;
    const lines = [
      `${verb} ${shortPath(context.workspace, file.path)} (${size}).`,
      ...warnings.map((warning) => `Warning: ${translate('en', warning)}`),
    ];
    if (copy && warnings.length > 0) lines.push(`The old content is kept at ${copy}.`);
    if (file.encoding.isGuess)
      lines.push(`The file's encoding was guessed to be ${file.encoding.name}, and kept.`);
    if (note) lines.push(note);
    return { output: lines.join('\n'), diff, seen: { [file.realPath]: seenAfterChange(file, bytes) } };
  };

  return defineTool<Args>({
    ...changer,
    isEdit: true,
    view: 'diff',
    subject: (args, workspace) => shortPath(workspace, resolvePath(workspace, args.file_path)),
    respell: respelling('file_path'),
    effects: (args, workspace) =>
      changer.effectsOn(resolvePath(workspace, args.file_path), { args, workspace }),

    async preview(args, context, drafts) {
      const planned = await plan(args, context, drafts);
      const { file, bytes, diff, warnings } = planned;
      drafts?.set(file.realPath, { bytes, seen: seenAfterChange(file, bytes) });

      const summary = warnings?.length ? warnings : undefined;
      return { diff, summary, isNew: !file.bytes, basis: file.bytes ? hashOf(file.bytes) : 'absent' };
    },

    async run(args, context) {
      const realPath = await realLocation(resolvePath(context.workspace, args.file_path));
      return withPathLock(home, realPath, () => write(args, context));
    },
  });
}

async function planDocument<Args>(
  changer: FileChanger<Args>,
  args: Args,
  file: TextFile & { format: DocumentFormat },
  context: ToolContext,
): Promise<Plan> {
  if (!changer.changeDocument)
    throw new ToolError(`${file.path} is a document, which has no lines. Use edit_file or write_file.`);

  try {
    const change = await changer.changeDocument(args, file, context);
    const { compareDocuments } = await import('../documents/compare');
    const diff = await compareDocuments(file.path, file.bytes, change.bytes, context.signal);
    const warnings = [...(change.warnings ?? []), ...(await openWarnings(file))];
    return { ...change, warnings, file, diff: diff ?? (await diffTexts('', '')) };
  } catch (error) {
    throw aboutDocument(error, file.path);
  }
}

/** Office and LibreOffice keep a lock file beside an open document. A crash leaves it behind, so it refuses nothing. */
async function openWarnings({ realPath, bytes }: TextFile): Promise<Phrase[]> {
  const { dir, base, name } = parse(realPath);
  // Word writes `~$` over the first letters of a name of 7 or more.
  const shortened = base.slice(Math.min(Math.max(name.length - 6, 0), 2));
  const locks = bytes ? [`~$${base}`, `~$${shortened}`, `.~lock.${base}#`] : [];
  const found = await Promise.all(locks.map((lock) => lstat(join(dir, lock)).catch(() => undefined)));
  return found.some(Boolean) ? [phrase('document.isOpen', { name: base })] : [];
}

async function load(path: string, context: ToolContext, drafts?: Drafts): Promise<TextFile> {
  const { session, wantsWhole } = context;
  const realPath = await realLocation(path);
  const draft = drafts?.get(realPath);
  const bytes = draft?.bytes ?? (await readBytes(path, changeLimitOf(path)));
  // A model must have read what it replaces. A workflow writes the same file at each run, as its author meant.
  const seen = wantsWhole ? bytes && hashOf(bytes) : (draft?.seen ?? session.state.seenFiles[realPath]);
  const file = { path, realPath, bytes, seen };
  if (!bytes) await refuseTwin(path, context);

  const format = bytes?.length ? documentFormatOf(path, bytes) : formatByName(path);
  if (!bytes || format) return { ...file, encoding: UTF8, text: '', format };

  const name = encodingSeen(seen);
  const encoding = await (name ? namedEncoding(name, bytes) : detectEncoding(bytes));
  if (!encoding) throw new ToolError(`${path} is a binary file, so it cannot be changed as text.`);
  return { ...file, encoding, text: textOf(bytes, encoding) };
}

function isSecret({ realPath, text }: TextFile, { hideKeys }: ToolContext): boolean {
  return holdsSecrets(realPath) || holdsPrivateKey(text) || hideKeys(text) !== text;
}

function textOf(bytes: Buffer, encoding: Encoding): string {
  return encoding.decode(bytes.subarray(encoding.bom.length));
}

/** `matched` is the text that the call found in the file. If that goes beyond ASCII, it bears a guessed encoding out. */
export function refuseUnencodable(text: string, file: TextFile, matched = ''): void {
  const { path, encoding } = file;
  const survives = (part: string): boolean => encoding.decode(encoding.encode(part)) === part;
  if (!survives(text)) {
    const culprit = Array.from(text).find((character) => !survives(character));
    throw new ToolError(
      `${path} is in ${encoding.name}, which cannot hold ${JSON.stringify(culprit)}. Write it another way.`,
    );
  }

  const isUnchecked = isUnread(file) && !encoding.name.startsWith('UTF') && !BEYOND_ASCII.test(matched);
  if (isUnchecked && BEYOND_ASCII.test(text))
    throw new ToolError(
      `${path} is guessed to be in ${encoding.name}, and a wrong guess would garble the new text. Read it first.`,
    );
}
