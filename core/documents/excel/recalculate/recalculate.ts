import { attributeOf, childOf } from '../../office/xml';
import type { Book, Place } from '../edit/book';
import { ensureChild, revise } from '../edit/elements';
import { isFilled, overlaps, takeAttributes, type Cell } from '../edit/grid';
import { pivotsToRefresh } from '../edit/pivots';
import type { Area } from '../formula';
import { isOn } from '../stream-xml';
import { formulasOf, type Located } from './affected';
import { evaluate, MAX_BLOCK_CELLS, SPILLS } from './evaluate';
import { Unsure, type Block, type Scalar } from './values';

/** What is not calculated by then is left for Excel. */
const TIME_LIMIT_SECONDS = 20;

/** A range up to this height is read whole, even where the sheets end above it. */
const UNCLIPPED_ROWS = 10_000;

/** Smaller ranges are quicker to read again than to keep. */
const MIN_KEPT_CELLS = 16;

const CIRCULAR = new Unsure('a circular reference');
const TOO_LARGE = new Unsure('too much to calculate here');
const OF_PIVOT = new Unsure('reading a pivot table that is yet to be refreshed');
const DEPENDENT = new Unsure('depending on a formula that was not calculated');

/** Stops a formula that reads others which have yet to be calculated. */
const WAIT = new Error('wait');

export interface Result extends Located {
  /** Why it has no value. */
  reason?: string;
  isDifferent: boolean;
}

/** Gives each formula that the changes affect its new value, or none where we cannot be sure of it. */
export function recalculate(book: Book): Result[] {
  const { file, workbook } = book;
  const settings = childOf(file.xml(workbook.part), 'calcPr');

  // Programs that cannot calculate write 0 or nothing, and ask Excel to do it on opening.
  const isDoubtful =
    isOn(attributeOf(settings, 'fullCalcOnLoad')) || attributeOf(settings, 'calcMode') === 'manual';
  const stale = formulasOf(book).filter(
    ({ isAffected, cell }) => isAffected || isDoubtful || cell.value === undefined,
  );

  const before = stale.map(({ cell }) => cell.value);
  const calculation = new Calculation(book, stale);
  if (!isOn(attributeOf(settings, 'fullPrecision') ?? '1'))
    calculation.leaveAll(new Unsure('precision as displayed'));
  for (const formula of stale) calculation.settle(formula);

  const results = stale.flatMap((formula, index): Result[] => {
    const { grid, cell, isAffected } = formula;
    const reason = calculation.left.get(cell)?.message;
    if (reason && isAffected) dropValues(formula);

    const isDifferent = cell.value !== before[index];
    if (isDifferent) forgetStored(cell);
    if (!isAffected) return [];

    grid.isChanged ||= isDifferent;
    const result = { ...formula, reason, isDifferent: isDifferent || cell.isChanged === true };
    cell.isChanged ||= isDifferent;
    return [result];
  });

  if (results.some(({ reason }) => reason))
    revise(file, workbook.part, (root) => ensureChild(root, 'calcPr').setAttribute('fullCalcOnLoad', '1'));
  return results;
}

function forgetStored(cell: Cell): void {
  cell.stored = undefined;
  cell.attributes = takeAttributes(cell.attributes, ['vm'])[1];
}

function dropValues({ grid, cell, fills }: Located): void {
  if (fills)
    grid.each((filled) => {
      grid.isChanged ||= filled.value !== null && filled.value !== undefined;
      Object.assign(filled, { value: null, isChanged: true });
      forgetStored(filled);
    }, cell.formula?.area);
  cell.value = undefined;
}

/** A formula spills only into cells that are empty, or its own already. */
function mayFill({ grid, cell, fills }: Located, area: Area): boolean {
  if (!fills || !overlaps(fills, area)) return false;
  if (overlaps(cell.formula?.area ?? fills, area)) return true;

  for (let row = Math.max(fills.top, area.top); row <= Math.min(fills.bottom, area.bottom); row++)
    for (let column = Math.max(fills.left, area.left); column <= Math.min(fills.right, area.right); column++)
      if (!isFilled(grid.cell(row, column))) return true;
  return false;
}

class Calculation {
  readonly left = new Map<Cell, Unsure>();

  private readonly pending: Map<Cell, Located>;
  private readonly spills: Located[];
  private readonly pivots: Place[];
  private readonly height: number;
  private readonly deadline = Date.now() + TIME_LIMIT_SECONDS * 1000;
  private readonly blocks = new Map<string, Block>();
  private keptCells = 0;
  private awaited: Located[] = [];

  constructor(
    private readonly book: Book,
    stale: Located[],
  ) {
    this.pending = new Map(stale.map((formula) => [formula.cell, formula]));
    this.spills = stale.filter(({ fills }) => fills);
    this.pivots = pivotsToRefresh(book);
    this.height = Math.max(UNCLIPPED_ROWS, ...book.grids.map(({ rows }) => rows.length));
  }

  leaveAll(reason: Unsure): void {
    for (const cell of this.pending.keys()) this.left.set(cell, reason);
    this.pending.clear();
  }

  /** Calculates a formula after those that it reads. It keeps its own stack, since a chain may be 100,000 long. */
  settle(first: Located): void {
    const stack = [first];
    const waiting = new Set<Located>();

    for (let formula; (formula = stack.at(-1));) {
      if (Date.now() > this.deadline) return this.leaveAll(TOO_LARGE);

      const awaited = this.pending.has(formula.cell) ? this.attempt(formula) : [];
      waiting.add(formula);
      if (awaited.some((each) => waiting.has(each))) this.finish(formula, CIRCULAR);

      if (this.pending.has(formula.cell)) {
        for (const each of awaited.reverse()) stack.push(each);
      } else {
        waiting.delete(formula);
        stack.pop();
      }
    }
  }

  /** Gives the formulas that must come first, if it could not finish. */
  private attempt(formula: Located): Located[] {
    const { cell, node, row, column, fills } = formula;
    const read = (place: Place): Block => this.read(place);
    this.awaited = [];

    try {
      if (fills) throw SPILLS;
      const isArrayFormula = cell.formula?.area !== undefined;
      cell.value = evaluate(node, { is1904: this.book.workbook.is1904, row, column, isArrayFormula, read });
      this.finish(formula);
    } catch (error) {
      if (error instanceof Unsure) this.finish(formula, error);
      else if (error !== WAIT) throw error;
    }
    return this.awaited;
  }

  private finish({ cell }: Located, reason?: Unsure): void {
    this.pending.delete(cell);
    if (reason) this.left.set(cell, reason);
  }

  private read(place: Place): Block {
    const { grid, area } = place;
    const { top, left, bottom, right } = area;
    const [height, width] = [Math.min(bottom - top + 1, this.height), right - left + 1];
    if (height * width > MAX_BLOCK_CELLS) throw TOO_LARGE;

    const key = height * width >= MIN_KEPT_CELLS && `${grid.sheet.part},${top},${left},${bottom},${right}`;
    const kept = key && this.blocks.get(key);
    if (kept) return kept;
    if (this.spills.some((spill) => spill.grid === grid && mayFill(spill, area))) throw DEPENDENT;
    if (this.pivots.some((pivot) => pivot.grid === grid && overlaps(pivot.area, area))) throw OF_PIVOT;

    const values: Scalar[] = [];
    for (let row = top; row < top + height; row++)
      for (let column = left; column <= right; column++) {
        const cell = grid.cell(row, column);
        const awaited = cell?.formula && this.pending.get(cell);
        if (awaited) this.awaited.push(awaited);
        else if (cell?.formula && (this.left.has(cell) || cell.value === undefined)) throw DEPENDENT;
        values.push(cell?.value ?? null);
      }
    if (this.awaited.length > 0) throw WAIT;

    const block = { values, width, place, isClipped: top + height <= bottom };
    if (key) this.keep(key, block);
    return block;
  }

  private keep(key: string, block: Block): void {
    this.keptCells += block.values.length;
    if (this.keptCells > MAX_BLOCK_CELLS) {
      this.blocks.clear();
      this.keptCells = block.values.length;
    }
    this.blocks.set(key, block);
  }
}
