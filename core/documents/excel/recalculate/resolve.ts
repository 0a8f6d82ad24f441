import type { Book, Place, Table } from '../edit/book';
import type { Home } from '../edit/references';
import { areaOf, copiedFormula, unquoteSheet } from '../formula';
import type { DefinedName } from '../workbook';
import { parseFormula, type Node } from './syntax';
import { FormulaFault, type Token } from './tokens';
import { VALUE } from './values';

const EXTERNAL: Node = { kind: 'unknown', reason: 'a link to another file', given: [] };

export function nodesIn(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  if ('given' in node) for (const each of node.given) nodesIn(each, found);
  return found;
}

export function placesIn(node: Node): Place[] {
  return nodesIn(node).filter((each) => each.kind === 'cells');
}

/** Parses formulas, with their sheets, names and tables' columns turned into cells. It knows the workbook as it was when made. */
export class Resolver {
  readonly tables: Table[];
  private readonly names = new Map<string, DefinedName[]>();
  private readonly resolved = new Map<DefinedName, Node>();

  constructor(private readonly book: Book) {
    this.tables = book.grids.flatMap((grid) => book.tables(grid));
    for (const name of book.workbook.names) {
      const key = name.name.toLowerCase();
      this.names.set(key, [...(this.names.get(key) ?? []), name]);
    }
  }

  /** Throws a `FormulaFault`. */
  parseStrictly(formula: string, home: Home): Node {
    return parseFormula(formula, (token) => this.resolve(token, home));
  }

  parse(formula: string, home: Home = {}): Node {
    try {
      return this.parseStrictly(formula, home);
    } catch (error) {
      if (!(error instanceof FormulaFault)) throw error;
      return { kind: 'unknown', reason: 'a form that we cannot read', given: [], isBlind: true };
    }
  }

  private resolve({ kind, text, sheet: prefix }: Token, home: Home): Node {
    const sheet = prefix && unquoteSheet(prefix).replace(/^\[0\]/, '');
    if (sheet && /\[\d+\]/.test(sheet)) return EXTERNAL;
    if (sheet?.includes('['))
      throw new FormulaFault('links to another file. Copy its values into a sheet instead');
    if (kind === 'table') return this.tableCells(text, home);

    const area = kind === 'cells' ? areaOf(text) : undefined;
    if (!area) return this.named(text, sheet || home.grid?.sheet.name);

    const [first, last] = (sheet?.split(':') ?? [undefined]).map((name) => {
      const grid = name ? this.book.find(name) : home.grid;
      if (!grid)
        throw new FormulaFault(
          `names the sheet "${name}", which is not there. A name with spaces needs single quotes`,
        );
      return grid;
    });
    if (first && !last) return { kind: 'cells', grid: first, area };

    const [from, to] = [first, last]
      .map((grid) => this.book.grids.findIndex((each) => each === grid))
      .sort((a, b) => a - b);
    const given = this.book.grids
      .slice(from, (to ?? 0) + 1)
      .map((grid): Node => ({ kind: 'cells', grid, area }));
    return { kind: 'call', name: 'sheets', given };
  }

  private named(text: string, sheet: string | undefined): Node {
    if (/^_xl(pm|eta|op)\./i.test(text)) return { kind: 'unknown', reason: 'LET or LAMBDA', given: [] };

    const all = this.names.get(text.toLowerCase()) ?? [];
    const name =
      all.find((each) => each.sheet && each.sheet.toLowerCase() === sheet?.toLowerCase()) ??
      all.find((each) => !each.sheet);
    if (!name) {
      if (this.tables.some((each) => each.name.toLowerCase() === text.toLowerCase()))
        return this.tableCells(`${text}[]`, {});
      throw new FormulaFault(`uses the name ${text}, which is not defined. Text needs double quotes`);
    }

    // This stands while the name is resolved, in case it refers to itself, and stays if it moves with the cell that uses it.
    if (!this.resolved.has(name)) {
      this.resolved.set(name, { kind: 'unknown', reason: `the name ${text}`, given: [], isBlind: true });
      if (copiedFormula(name.formula, 1, 1) === copiedFormula(name.formula, 0, 0))
        this.resolved.set(name, this.parse(name.formula));
    }
    return this.resolved.get(name) ?? EXTERNAL;
  }

  /** Such as `Sales[Price]` or `Sales[[#This Row],[Jan]:[Mar]]`. */
  private tableCells(text: string, { row = 0 }: Home): Node {
    const split = text.indexOf('[');
    const table = this.tables.find(({ name }) => name.toLowerCase() === text.slice(0, split).toLowerCase());
    if (!table) throw new FormulaFault(`uses ${text}, but there is no such table`);

    const items = [...text.slice(split).matchAll(/\[((?:'.|[^[\]'])+)\]/g)].map(([, item = '']) =>
      item.toLowerCase(),
    );
    const columns = items
      .filter((item) => !item.startsWith('#'))
      .map((item) => table.columns.findIndex((name) => name.toLowerCase() === item.replace(/'(.)/g, '$1')));
    if (columns.includes(-1))
      throw new FormulaFault(`uses ${text}, but that table's columns are ${table.columns.join(', ')}`);

    const { grid, area, body } = table;
    const spans: Record<string, number[]> = {
      '#all': [area.top, area.bottom],
      '#data': [body.top, body.bottom],
      '#headers': body.top > area.top ? [area.top] : [],
      '#totals': body.bottom < area.bottom ? [area.bottom] : [],
      '#this row': body.top <= row && row <= body.bottom ? [row] : [],
    };
    const parts = items.filter((item) => item.startsWith('#'));
    const rows = (parts.length > 0 ? parts : ['#data']).flatMap((part) => spans[part] ?? []);
    if (rows.length === 0)
      return parts.includes('#this row') && row
        ? { kind: 'constant', value: VALUE }
        : { kind: 'unknown', reason: text, given: [], isBlind: true };

    const [left, right] =
      columns.length > 0 ? [Math.min(...columns), Math.max(...columns)] : [0, area.right - area.left];
    return {
      kind: 'cells',
      grid,
      area: {
        top: Math.min(...rows),
        bottom: Math.max(...rows),
        left: area.left + left,
        right: area.left + right,
      },
    };
  }
}
