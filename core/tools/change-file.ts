import { createHash } from 'node:crypto';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { detectEncoding, UTF8, type Encoding } from '../files/encoding';
import { shortPath } from '../files/real-path';
import { replaceFile } from '../files/replace-file';
import { MEGABYTE, readBytes } from '../files/text-file';
import type { Effects } from '../permissions/effects';
import { findSpans, lineEndingsOf, spliceBytes, withLineFeeds } from '../workspace/exact-edit';
import { diffTexts, type FileDiff } from '../workspace/file-diff';
import { defineTool, resolvePath, ToolError, type Tool } from './tool';

/** A file is changed in memory, on the process that also serves the UI. */
const MAX_MEGABYTES = 16;
const MAX_PLACES = 10_000;

/** A file as it is on disk. One that does not exist has no bytes. */
interface TextFile {
  path: string;
  bytes: Buffer | undefined;
  encoding: Encoding;
  text: string;
}

export const writeFile = fileChanger({
  name: 'write_file',
  description: 'Create a file, or replace all of it. For a part, use edit_file.',
  schema: z.object({ file_path: z.string().min(1), content: z.string() }),
  label: phrase('tool.write_file'),
  effectsOn: (path) => ({ writes: [path] }),

  change({ content }, file) {
    const { encoding, text } = file;
    const body = text.includes('\r')
      ? withLineFeeds(content).replaceAll('\n', lineEndingsOf(text)(0))
      : content;

    refuseUnencodable(body, file);
    return Buffer.concat([encoding.bom, encoding.encode(body)]);
  },
});

export const editFile = fileChanger({
  name: 'edit_file',
  description: 'Replace exact text in a file. old_string must match once, unless replace_all is set.',
  schema: z.object({
    file_path: z.string().min(1),
    old_string: z.string().min(1),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  }),
  label: phrase('tool.edit_file'),
  // Whether old_string matches tells the model what the file holds, so an edit is also a read.
  effectsOn: (path) => ({ reads: [path], writes: [path] }),

  change({ old_string, new_string, replace_all }, file) {
    if (!file.bytes) throw new ToolError(`${file.path} does not exist. Use write_file to create it.`);
    if (old_string === new_string)
      throw new ToolError('old_string and new_string are the same, so nothing would change.');

    const spans = findSpans(file.text, old_string, MAX_PLACES + 1);
    if (spans.length === 0) {
      throw new ToolError(
        `old_string is not in ${file.path}. Read the file and copy the text exactly, with its indentation.`,
      );
    }
    if (spans.length > MAX_PLACES) {
      throw new ToolError(
        `old_string matches more than ${MAX_PLACES} places. Make it longer, or use a command.`,
      );
    }
    if (spans.length > 1 && !replace_all) {
      throw new ToolError(
        `old_string matches ${spans.length} places. Add the lines around it, or set replace_all.`,
      );
    }

    if (spans.length * new_string.length > MAX_MEGABYTES * MEGABYTE) {
      throw new ToolError(`This would write more than ${MAX_MEGABYTES} MB. Use a command.`);
    }

    refuseUnencodable(new_string, file);
    return spliceBytes(file.bytes, file.encoding, spans, new_string);
  },
});

interface FileChanger<Args> extends Pick<Tool<Args>, 'name' | 'description' | 'schema' | 'label'> {
  effectsOn(path: string): Effects;
  /** Gives the file's new bytes. */
  change(args: Args, file: TextFile): Buffer;
}

/** The preview and the run share one `change`, so what the user approves is what is written. */
function fileChanger<Args extends { file_path: string }>(changer: FileChanger<Args>): Tool {
  const plan = async (
    args: Args,
    workspace: string,
  ): Promise<{ file: TextFile; bytes: Buffer; diff: FileDiff }> => {
    const file = await load(resolvePath(workspace, args.file_path));
    const bytes = changer.change(args, file);
    return { file, bytes, diff: await diffTexts(file.text, textOf(bytes, file.encoding)) };
  };

  return defineTool<Args>({
    ...changer,
    isListed: true,
    view: 'diff',
    subject: (args, workspace) => shortPath(workspace, resolvePath(workspace, args.file_path)),
    effects: (args, workspace) => changer.effectsOn(resolvePath(workspace, args.file_path)),

    async preview(args, { workspace }) {
      const { file, diff } = await plan(args, workspace);
      return { diff, basis: file.bytes ? createHash('sha256').update(file.bytes).digest('hex') : 'absent' };
    },

    async run(args, { workspace }) {
      const { file, bytes, diff } = await plan(args, workspace);
      await replaceFile(file.path, bytes);

      const verb = file.bytes ? 'Changed' : 'Created';
      return {
        output: `${verb} ${shortPath(workspace, file.path)} (+${diff.added} -${diff.removed} lines).`,
        diff,
      };
    },
  });
}

async function load(path: string): Promise<TextFile> {
  const bytes = await readBytes(path, MAX_MEGABYTES);
  if (!bytes) return { path, bytes, encoding: UTF8, text: '' };

  const encoding = await detectEncoding(bytes);
  if (!encoding) throw new ToolError(`${path} is a binary file, so it cannot be changed as text.`);
  return { path, bytes, encoding, text: textOf(bytes, encoding) };
}

function textOf(bytes: Buffer, encoding: Encoding): string {
  return encoding.decode(bytes.subarray(encoding.bom.length));
}

function refuseUnencodable(text: string, { path, encoding }: TextFile): void {
  const survives = (part: string): boolean => encoding.decode(encoding.encode(part)) === part;
  if (survives(text)) return;

  const culprit = Array.from(text).find((character) => !survives(character));
  throw new ToolError(
    `${path} is in ${encoding.name}, which cannot hold ${JSON.stringify(culprit)}. Write it another way.`,
  );
}
