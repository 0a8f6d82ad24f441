import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from '../files/private-modes';
import { hideKeys } from '../model/providers';
import { BoundedText, fits } from '../workspace/bounded-text';
import { OutputFile } from '../tools/shell/output-file';
import { mapDiffLines } from '../workspace/file-diff';
import type { Feature } from './feature';

/** Hides keys in a result and bounds its size, before it reaches the log, the model and the windows. */
export const safeOutput: Feature = {
  stage: 'output',

  async afterCall({ keys, session }, { outputLimit }, { output, diff, ...rest }) {
    const hide = (text: string): string => hideKeys(text, keys);
    const masked = { ...rest, output: hide(output), diff: diff && mapDiffLines(diff, hide) };
    if (fits(masked.output, outputLimit)) return masked;

    // If the folder cannot be made, the file's note says what went wrong.
    await mkdir(session.outputFolder, { recursive: true, mode: PRIVATE_FOLDER }).catch(() => {});
    const file = new OutputFile(
      join(session.outputFolder, `${randomBytes(4).toString('hex')}.txt`),
      outputLimit,
    );
    await file.add(masked.output);
    await file.close();

    const bounded = new BoundedText(outputLimit);
    bounded.add(masked.output);
    return { ...masked, output: `${bounded.toString()}\n${file.note}` };
  },
};
