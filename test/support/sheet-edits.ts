import { rowsOf } from '../../core/documents/excel/cells';
import { editSheet } from '../../core/documents/excel/edit';
import { changeSchema, type Change } from '../../core/documents/excel/edit/changes';
import { cellName } from '../../core/documents/excel/formula';
import { openWorkbook } from '../../core/documents/excel/workbook';
import { OfficeFile } from '../../core/documents/office/office-file';

/** A workbook as its reader sees it. Cells go by their names, with the sheet's before them from the second sheet on. */
export async function opened(bytes: Buffer) {
  const workbook = await openWorkbook(bytes);
  const [values, formulas, formats]: Record<string, any>[] = [{}, {}, {}];

  for (const [index, sheet] of workbook.sheets.entries())
    for await (const { cells } of rowsOf(workbook, sheet))
      for (const cell of cells) {
        const name = (index > 0 ? `${sheet.name}!` : '') + cellName(cell);
        if (cell.value !== undefined) values[name] = cell.value;
        if (cell.formula) formulas[name] = cell.formula;
        formats[name] = workbook.formats[cell.style];
      }

  const { file } = workbook;
  return { bytes, file, values, formulas, formats, sheet: file.text(workbook.sheets[0].part) };
}

export async function edited(file: Buffer | undefined, ...changes: Change[]) {
  const { bytes, notes } = await editSheet({
    file,
    changes: changes.map((each) => changeSchema.parse(each)),
  });
  return { ...(await opened(bytes)), notes: notes.join('\n') };
}

/** With the parts that `change` puts in or alters, as another program would have written them. */
export async function patched(bytes: Buffer, change: (file: OfficeFile) => void) {
  const file = await OfficeFile.open(bytes);
  change(file);
  return file.save();
}

export function replaceIn(file: OfficeFile, part: string, from: string | RegExp, to: string) {
  file.put(part, file.text(part).replace(from, to));
}

export function differingParts(one: OfficeFile, other: OfficeFile) {
  const names = [...new Set([...one.names(), ...other.names()])];
  return names
    .filter((name) => !one.has(name) || !other.has(name) || !one.bytes(name).equals(other.bytes(name)))
    .sort();
}
