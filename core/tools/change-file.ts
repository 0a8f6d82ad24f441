import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { runJob } from '../documents/run-job';
import { MEGABYTE } from '../files/text-file';
import { findSpans, spliceBytes, withLineFeeds } from '../workspace/exact-edit';
import { findLoosely, narrowEdit } from '../workspace/loose-match';
import { explainMiss } from '../workspace/nearest-text';
import { overwriteWarnings } from '../workspace/overwrite-warnings';
import { changeOf, makeDocument } from './document-changer';
import { fileChanger, refuseUnencodable, type Change, type TextFile } from './file-changer';
import type { Printer } from './print-pdf';
import { flatteningQuestion } from './made-documents';
import { isUnread, MAX_CHANGE_MEGABYTES } from './seen-files';
import { resolvePath, ToolError, type Tool } from './tool';

const MAX_PLACES = 10_000;

export function writeFile(home: string, print?: Printer): Tool {
  return fileChanger(home, {
    name: 'write_file',
    description:
      'Create a file, or replace all of one that you have read. For a part, make an edit. A .docx, .pptx or .pdf is made from Markdown, and an .xlsx from CSV.',
    schema: z.object({
      file_path: z.string().min(1),
      content: z.string(),
      style_from: z.string().optional().describe('A document whose design to copy'),
    }),
    isListed: true,
    label: phrase('tool.write_file'),
    keepsReplaced: true,
    effectsOn: (path, { args, workspace }) => ({
      ...(args.style_from && { reads: [resolvePath(workspace, args.style_from)] }),
      writes: [path],
      question: flatteningQuestion(path, workspace, home),
    }),

    changeDocument(args, file, context) {
      refuseUnread(file);
      return makeDocument(file, args, context, print);
    },

    change({ content, style_from }, file) {
      const { path, encoding, text } = file;
      refuseUnread(file);
      if (style_from) throw new ToolError('style_from is only for a .docx, .pptx or .pdf.');

      if (
        content.includes('\uFFFD') &&
        file.bytes &&
        !encoding.encode(text).equals(file.bytes.subarray(encoding.bom.length))
      )
        throw new ToolError(
          `Each \uFFFD in ${path} stands for bytes that are not ${encoding.name}, and this would destroy them. Edit around them.`,
        );

      const body = text.includes('\r') ? withLineFeeds(content).replaceAll('\n', usualEnding(text)) : content;
      refuseUnencodable(body, file);

      const bytes = Buffer.concat([encoding.bom, encoding.encode(body)]);
      return { bytes, warnings: overwriteWarnings(text, body) };
    },
  });
}

function refuseUnread(file: TextFile): void {
  if (isUnread(file))
    throw new ToolError(`${file.path} exists and you have not read it. Read it first, or edit a part of it.`);
}

function usualEnding(text: string): string {
  const endings = text.match(/\r\n|\n|\r/g) ?? [];
  const count = (wanted: string): number => endings.filter((each) => each === wanted).length;
  return [...new Set(endings)].sort((one, other) => count(other) - count(one))[0] ?? '\n';
}

export function editFile(home: string): Tool {
  return fileChanger(home, {
    name: 'edit_file',
    description:
      'Replace exact text in a file, .docx and .pptx too. old_string must match once, unless replace_all is set.',
    schema: z.object({
      file_path: z.string().min(1),
      old_string: z.string().min(1),
      new_string: z.string(),
      replace_all: z.boolean().optional(),
      track: z.boolean().optional().describe('As tracked changes, in a .docx'),
    }),
    isListed: true,
    label: phrase('tool.edit_file'),
    // Whether old_string matches tells the model what the file holds, so an edit is also a read.
    effectsOn: (path) => ({ reads: [path], writes: [path] }),

    async changeDocument({ old_string: from, new_string: to, replace_all, track }, file, { signal }) {
      refuseIdle(file, from, to);
      const edit = { from, to, isForAll: replace_all ?? false, isTracked: track ?? false };
      return changeOf(await runJob('edit', { format: file.format, file: file.bytes, ...edit }, signal));
    },

    change({ old_string, new_string, replace_all, track }, file) {
      refuseIdle(file, old_string, new_string);
      if (track) throw new ToolError('Only a .docx can track changes. Edit it without track.');

      const spans = findSpans(file.text, old_string, MAX_PLACES + 1);
      if (spans.length === 0) return editLoosely(file, file.bytes, old_string, new_string);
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

      if (spans.length * new_string.length > MAX_CHANGE_MEGABYTES * MEGABYTE) {
        throw new ToolError(`This would write more than ${MAX_CHANGE_MEGABYTES} MB. Use a command.`);
      }

      refuseUnencodable(new_string, file, old_string);
      return { bytes: spliceBytes(file.bytes, file.encoding, spans, new_string) };
    },
  });
}

function refuseIdle(file: TextFile, from: string, to: string): asserts file is TextFile & { bytes: Buffer } {
  if (!file.bytes) throw new ToolError(`${file.path} does not exist. Use write_file to create it.`);
  if (from === to) throw new ToolError('old_string and new_string are the same, so nothing would change.');
}

function editLoosely(file: TextFile, bytes: Buffer, from: string, to: string): Change {
  const [match, another] = findLoosely(file.text, from);
  const missing = `old_string is not in ${file.path}.`;

  if (!match) throw new ToolError(`${missing} ${explainMiss(file.text, from)}`);
  if (another) {
    throw new ToolError(
      `${missing} Several places differ from it only in quotes, dashes or trailing spaces. Copy one exactly, with the lines around it.`,
    );
  }

  const { span, replacement } = narrowEdit(file.text, match, from, to);
  refuseUnencodable(replacement, file, file.text.slice(span.start, span.end));

  const changed = spliceBytes(bytes, file.encoding, [span], replacement);
  if (changed.equals(bytes)) throw new ToolError(`${missing} The file already holds new_string there.`);
  return {
    bytes: changed,
    note: 'old_string matched one place, apart from quotes, dashes or trailing spaces.',
  };
}
