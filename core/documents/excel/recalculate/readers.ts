import type { Place } from '../edit/book';
import { overlaps, type Grid } from '../edit/grid';
import type { Area } from '../formula';

interface Entry<Reader> {
  area: Area;
  readers: Reader[];
}

/** By the size of the areas, by the band of rows of that size in which they lie, and by the area. */
type Bands<Reader> = Map<number, Map<string, Entry<Reader>>>[];

/** Finds the formulas that read a cell, without going through all of them. */
export class Readers<Reader> {
  private readonly sheets = new Map<Grid, Bands<Reader>>();

  private lastRow = 0;

  add({ grid, area }: Place, reader: Reader): void {
    this.lastRow = Math.max(this.lastRow, area.top);
    const levels = this.sheets.get(grid) ?? [];
    this.sheets.set(grid, levels);

    const level = 32 - Math.clz32(area.bottom - area.top);
    const bands = (levels[level] ??= new Map());
    const key = `${area.top},${area.left},${area.bottom},${area.right}`;

    for (let band = area.top >> level; band <= area.bottom >> level; band++) {
      const entries = bands.get(band) ?? new Map<string, Entry<Reader>>();
      const entry = entries.get(key) ?? { area, readers: [] };
      entry.readers.push(reader);
      bands.set(band, entries.set(key, entry));
    }
  }

  /** Visits and forgets those that read any of these cells. One may be visited twice. */
  take({ grid, area }: Place, visit: (reader: Reader) => void): void {
    const bottom = Math.min(area.bottom, Math.max(area.top, this.lastRow));
    this.sheets.get(grid)?.forEach((bands, level) => {
      for (let band = area.top >> level; band <= bottom >> level; band++)
        bands.get(band)?.forEach((entry, key, entries) => {
          if (!overlaps(entry.area, area)) return;
          entries.delete(key);
          for (const reader of entry.readers) visit(reader);
        });
    });
  }
}
