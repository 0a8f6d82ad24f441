import { attributeOf, childOf, type Element } from '../office/xml';

const UNITS: Record<string, number | undefined> = { pt: 20, pc: 240, pi: 240, in: 1440, cm: 567, mm: 56.7 };

export const A4 =
  '<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="708" w:footer="708" w:gutter="0"/>';

/** The room for text in one column of a section's pages, in twentieths of a point. */
export function roomOf(section: Element | undefined): { width: number; height: number } {
  const measure = (element: string, name: string, usual: number): number => {
    const given = attributeOf(childOf(section, element), name) ?? '';
    const value = Math.abs(parseFloat(given)) * (UNITS[given.slice(-2)] ?? 1);
    return Number.isFinite(value) ? value : usual;
  };
  const margins = (...sides: string[]): number =>
    sides.reduce((sum, side) => sum + measure('pgMar', side, 1440), 0);

  const [columns, gap] = [measure('cols', 'num', 1) || 1, measure('cols', 'space', 720)];
  const width = (measure('pgSz', 'w', 11_906) - margins('left', 'right') + gap) / columns - gap;
  return {
    width: Math.max(width, 1440),
    height: Math.max(measure('pgSz', 'h', 16_838) - margins('top', 'bottom'), 1440),
  };
}
