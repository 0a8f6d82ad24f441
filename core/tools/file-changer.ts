import { translate, type Phrase } from '../../resources/translations';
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
import { refuseTwin, respelling } from './path-spelling';
import {
  encodingSeen,
  hashOf,
  MAX_CHANGE_MEGABYTES,
  refuseStale,
  seenAfterChange,
  type Sighting,
} from './seen-files';
import {
  defineTool,
  resolvePath,
  ToolError,
  type Drafts,
  type Tool,
  type ToolContext,
  type ToolResult,
} from './tool';

/** A file as it is on disk. One that does not exist has no bytes. */
export interface TextFile extends Sighting {
  realPath: string;
  encoding: Encoding;
  text: string;
}

export interface Change {
  bytes: Buffer;
  /** For the approval and the result alike. */
  warnings?: Phrase[];
  /** For the model alone. */
  note?: string;
}

type Described<Args> = Pick<Tool<Args>, 'name' | 'description' | 'schema' | 'label' | 'isListed'>;

export interface FileChanger<Args> extends Described<Args> {
  /** Set where the call's arguments do not hold the old text, so that it could not be undone from them. */
  keepsReplaced?: boolean;
  effectsOn(path: string): Effects;
  change(args: Args, file: TextFile): Change;
}

/** The preview and the run share one `change`, so what the user approves is what is written. */
export function fileChanger<Args extends { file_path: string }>(
  home: string,
  changer: FileChanger<Args>,
): Tool {
  const plan = async (
    args: Args,
    context: ToolContext,
    drafts?: Drafts,
  ): Promise<Change & { file: TextFile; diff: FileDiff }> => {
    const file = await load(resolvePath(context.workspace, args.file_path), context, drafts);
    refuseStale(file);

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
    const { file, bytes, diff, warnings = [], note } = await plan(args, context);
    context.signal.throwIfAborted();

    const isKept =
      changer.keepsReplaced && !isSecret(file, context) && file.bytes?.length && !file.bytes.equals(bytes);
    const copy = isKept && file.bytes && (await keepReplaced(context.session.folder, file.path, file.bytes));
    await replaceFile(file.path, bytes);

    const verb = file.bytes ? 'Changed' : 'Created';
    const lines = [
      `${verb} ${shortPath(context.workspace, file.path)} (+${diff.added} -${diff.removed} lines).`,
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
    effects: (args, workspace) => changer.effectsOn(resolvePath(workspace, args.file_path)),

    async preview(args, context, drafts) {
      const { file, bytes, diff, warnings } = await plan(args, context, drafts);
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

async function load(path: string, context: ToolContext, drafts?: Drafts): Promise<TextFile> {
  const { session, wantsWhole } = context;
  const realPath = await realLocation(path);
  const draft = drafts?.get(realPath);
  const bytes = draft?.bytes ?? (await readBytes(path, MAX_CHANGE_MEGABYTES));
  // A model must have read what it replaces. A workflow writes the same file at each run, as its author meant.
  const seen = wantsWhole ? bytes && hashOf(bytes) : (draft?.seen ?? session.state.seenFiles[realPath]);
  const file = { path, realPath, bytes, seen };
  if (!bytes) {
    await refuseTwin(path, context);
    return { ...file, encoding: UTF8, text: '' };
  }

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

export function refuseUnencodable(text: string, { path, encoding }: TextFile): void {
  const survives = (part: string): boolean => encoding.decode(encoding.encode(part)) === part;
  if (survives(text)) return;

  const culprit = Array.from(text).find((character) => !survives(character));
  throw new ToolError(
    `${path} is in ${encoding.name}, which cannot hold ${JSON.stringify(culprit)}. Write it another way.`,
  );
}
