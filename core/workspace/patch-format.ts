/** The patch format that GPT models are trained on, as OpenAI documents it for `apply_patch`. */

export interface Hunk {
  /** The text after each `@@`: lines that the hunk comes under, outermost first. */
  anchors: string[];
  /** Each starts with `+`, `-` or a space. */
  lines: string[];
  isAtEnd: boolean;
}

export type FilePatch =
  | { kind: 'add'; path: string; content: string }
  | { kind: 'delete'; path: string }
  | { kind: 'update'; path: string; moveTo?: string; hunks: Hunk[] };

/** The patch is malformed, or does not fit its file. The message is for the model. */
export class PatchError extends Error {}

const BEGIN = '*** Begin Patch';
const END = '*** End Patch';
const END_OF_FILE = '*** End of File';
const HEADER = /^\*\*\* (Add|Delete|Update) File: *(\S.*)$/;
const MOVE = /^\*\*\* Move to: *(\S.*)$/;

/** Models also send the here-document that they would give a shell. */
const HERE_DOCUMENT = /^(?:apply_patch +)?<<(['"]?)(\w+)\1\n([^]*)\n\2$/;

/** A unified diff's line numbers, which this format has no use for. */
const LINE_NUMBERS = /^-\d+(,\d+)? \+\d+(,\d+)? @@/;

export function parsePatch(patch: string): FilePatch[] {
  const text = patch.replaceAll('\r\n', '\n').trim();
  const lines = (HERE_DOCUMENT.exec(text)?.[3]?.trim() ?? text).split('\n');
  if (lines.shift()?.trim() !== BEGIN) throw new PatchError(`The first line must be "${BEGIN}".`);
  if (lines.pop()?.trim() !== END) throw new PatchError(`The last line must be "${END}".`);

  const sections: { verb: string; path: string; body: string[] }[] = [];
  for (const line of lines) {
    const [, verb, path] = HEADER.exec(line.trimEnd()) ?? [];
    const open = sections.at(-1);

    if (verb && path) sections.push({ verb, path, body: [] });
    else if (open) open.body.push(line);
    else if (line.trim())
      throw unexpected(line, '"*** Add File: ", "*** Update File: " or "*** Delete File: "');
  }
  if (sections.length === 0) throw new PatchError('The patch names no file.');

  return sections.map(({ verb, path, body: whole }): FilePatch => {
    const body = whole.slice(0, whole.findLastIndex((line) => line !== '') + 1);
    if (verb === 'Update') return parseUpdate(path, body);

    const stray = body.find((line) => verb === 'Delete' || !line.startsWith('+'));
    if (stray !== undefined)
      throw unexpected(stray, verb === 'Add' ? `"+" before each line of ${path}` : 'the next file');
    if (verb === 'Delete') return { kind: 'delete', path };
    return { kind: 'add', path, content: body.map((line) => `${line.slice(1)}\n`).join('') };
  });
}

function parseUpdate(path: string, body: string[]): FilePatch {
  const moveTo = MOVE.exec(body[0]?.trimEnd() ?? '')?.[1];
  const hunks: Hunk[] = [];
  let hunk: Hunk = { anchors: [], lines: [], isAtEnd: false };

  const close = (): void => {
    if (hunk.lines.length === 0) return;
    hunks.push(hunk);
    hunk = { anchors: [], lines: [], isAtEnd: false };
  };

  const lines = body.slice(moveTo ? 1 : 0);
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('@@')) {
      close();
      const anchor = line.slice(2).trim().replace(LINE_NUMBERS, '').trim();
      if (anchor) hunk.anchors.push(anchor);
    } else if (line.trimEnd() === END_OF_FILE) {
      hunk.isAtEnd = true;
      close();
    } else if (line === '') {
      // An empty line of context often loses its space. Before a hunk, it is only a gap.
      if (!lines[index + 1]?.startsWith('@@')) hunk.lines.push(' ');
    } else if (/^[ +-]/.test(line)) hunk.lines.push(line);
    else throw unexpected(line, `a space, "-" or "+" before each line of a hunk in ${path}`);
  }
  close();

  const changes = hunks.some((each) => each.lines.some((line) => !line.startsWith(' ')));
  if (!changes && !moveTo) throw new PatchError(`The patch adds and removes no line in ${path}.`);
  return { kind: 'update', path, moveTo, hunks: changes ? hunks : [] };
}

/** The same patch, with the path in each file's header passed through `change`. */
export async function mapPaths(patch: string, change: (path: string) => Promise<string>): Promise<string> {
  const lines = patch.split('\n').map(async (line) => {
    const [, verb, path] = HEADER.exec(line.trimEnd()) ?? [];
    const changed = path && (await change(path));
    return changed === path ? line : `*** ${verb} File: ${changed}`;
  });
  return (await Promise.all(lines)).join('\n');
}

/** A hunk's lines as they are before it, or after it. */
export function sideOf({ lines }: Hunk, side: 'before' | 'after'): string[] {
  const other = side === 'before' ? '+' : '-';
  return lines.filter((line) => !line.startsWith(other)).map((line) => line.slice(1));
}

function unexpected(line: string, wanted: string): PatchError {
  return new PatchError(`Expected ${wanted}, and found ${JSON.stringify(line.slice(0, 80))}.`);
}
