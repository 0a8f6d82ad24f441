import type { OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, type Element } from '../office/xml';
import { isOn, valueOf } from './markup';
import { inherited, type Styles } from './styles';
import { symbolOf } from './symbols';

const DIGITS = '〇一二三四五六七八九';
const ROMAN = {
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
};
const ORDINALS: Record<string, string | undefined> = { one: 'st', two: 'nd', few: 'rd' };

/** Above this, Word's letters and numerals start again or give up, and digits are shown. */
const MAX_SPELLED = 3999;

type Format = [write: (number: number) => string | undefined, pattern: string];

const among = (signs: string): Format => [(number) => signs[number - 1], `[${signs}\\d]+`];
const letters = (number: number): string =>
  String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
const COUNTING: Format = [
  (number) => counted(number, '零一二三四五六七八九', '十百千').replace(/^一十/, '十'),
  `[${DIGITS}零十百千]+`,
];
const DECIMAL: Format = [String, '\\d{1,3}'];

const FORMATS: Record<string, Format | undefined> = {
  decimal: DECIMAL,
  none: [() => '', ''],
  decimalZero: [(number) => String(number).padStart(2, '0'), '\\d+'],
  lowerLetter: [letters, '[a-z]{1,2}'],
  upperLetter: [(number) => letters(number).toUpperCase(), '[A-Z]{1,2}'],
  lowerRoman: [(number) => roman(number).toLowerCase(), '[ivxlc]+'],
  upperRoman: [roman, '[IVXLC]+'],
  ordinal: [
    (number) => number + (ORDINALS[new Intl.PluralRules('en', { type: 'ordinal' }).select(number)] ?? 'th'),
    '\\d+[a-z]{2}',
  ],
  chineseCounting: COUNTING,
  chineseCountingThousand: COUNTING,
  japaneseCounting: COUNTING,
  taiwaneseCounting: COUNTING,
  taiwaneseCountingThousand: COUNTING,
  chineseLegalSimplified: [
    (number) => counted(number, '零壹贰叁肆伍陆柒捌玖', '拾佰仟'),
    '[零壹贰叁肆伍陆柒捌玖拾佰仟]+',
  ],
  ideographDigital: [
    (number) => String(number).replace(/\d/g, (digit) => DIGITS.charAt(Number(digit))),
    `[${DIGITS}]+`,
  ],
  ideographTraditional: among('甲乙丙丁戊己庚辛壬癸'),
  ideographZodiac: among('子丑寅卯辰巳午未申酉戌亥'),
  decimalEnclosedCircle: among('①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳'),
  decimalEnclosedCircleChinese: among('①②③④⑤⑥⑦⑧⑨⑩'),
  russianLower: among('абвгдежзиклмнопрстуфхцчшщыэюя'),
  russianUpper: among('АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ'),
};

export interface Item {
  list: string;
  level: number;
  /** As Word shows it. A bullet is `-`. */
  label: string;
  /** A regular expression for any label of its level. */
  pattern: string;
}

/** Counts a document's lists, as their paragraphs are given in order. */
export class Numbering {
  /** Formats that are shown as digits instead. */
  readonly unknownFormats = new Set<string>();
  private readonly lists = new Map<string | undefined, Element>();
  private readonly definitions = new Map<string | undefined, Element>();
  private readonly counts = new Map<Element | undefined, (number | undefined)[]>();
  private readonly started = new Set<string>();

  constructor(
    file: OfficeFile,
    private readonly styles: Styles,
  ) {
    const part = file.related(file.mainPart, 'numbering');
    const root = part ? file.xml(part) : undefined;
    for (const list of childrenOf(root, 'num')) this.lists.set(attributeOf(list, 'numId'), list);
    for (const each of childrenOf(root, 'abstractNum'))
      this.definitions.set(attributeOf(each, 'abstractNumId'), each);
  }

  next(paragraph: Element): Item | undefined {
    const layers = this.styles.layersOf(paragraph);
    const list = attributeOf(inherited(layers, 'pPr', 'numPr', 'numId'), 'val') ?? '0';
    if (!this.lists.has(list)) return undefined;

    const definition = this.definitionOf(list);
    const style = valueOf(paragraph, 'pPr', 'pStyle');
    const linked = childrenOf(definition, 'lvl').find((each) => style && valueOf(each, 'pStyle') === style);
    const level = Number(
      valueOf(paragraph, 'pPr', 'numPr', 'ilvl') ??
        attributeOf(linked, 'ilvl') ??
        attributeOf(inherited(layers, 'pPr', 'numPr', 'ilvl'), 'val') ??
        0,
    );
    if (!(level >= 0 && level < 9) || !this.levelOf(list, level)) return undefined;

    // Lists with one definition count on from each other, unless one says where it starts.
    const counts = this.counts.get(definition) ?? [];
    this.counts.set(definition, counts);
    if (!this.started.has(`${list} ${level}`) && childOf(this.overrideOf(list, level), 'startOverride'))
      counts[level] = undefined;
    this.started.add(`${list} ${level}`);

    for (let above = 0; above < level; above++) counts[above] ??= this.startOf(list, above);
    counts[level] = (counts[level] ?? this.startOf(list, level) - 1) + 1;
    for (let below = level + 1; below < counts.length; below++)
      if (level < Number(valueOf(this.levelOf(list, below), 'lvlRestart') ?? below))
        counts[below] = undefined;

    return this.itemOf(list, level, counts);
  }

  itemOf(list: string, level: number, counts: (number | undefined)[] = []): Item | undefined {
    const own = this.levelOf(list, level);
    const text = (valueOf(own, 'lvlText') ?? '').slice(0, 100).replace(/\s+/g, ' ').trim();

    if (valueOf(own, 'numFmt') === 'bullet') {
      const sign = symbolOf(attributeOf(childOf(own, 'rPr', 'rFonts'), 'ascii') ?? '', text.charCodeAt(0));
      return { list, level, label: /[☐☑☒✓✗]/.test(sign) ? `- ${sign}` : '-', pattern: '[-*+•](?: [☐☑☒✓✗])?' };
    }

    const formatOf = (index: number): Format => {
      const name = valueOf(this.levelOf(list, index), 'numFmt') ?? 'decimal';
      if (!Object.hasOwn(FORMATS, name)) this.unknownFormats.add(name);
      else if (!isOn(childOf(own, 'isLgl')) || name === 'decimalZero') return FORMATS[name] ?? DECIMAL;
      return DECIMAL;
    };
    const label = text.replace(/%([1-9])/g, (_, digit: string) => {
      const count = counts[Number(digit) - 1] ?? this.startOf(list, Number(digit) - 1);
      const write = count > 0 && count <= MAX_SPELLED ? formatOf(Number(digit) - 1)[0] : String;
      return write(count) ?? String(count);
    });
    const pattern = text
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replace(/%([1-9])/g, (_, digit: string) => formatOf(Number(digit) - 1)[1]);
    return label ? { list, level, label, pattern } : undefined;
  }

  private definitionOf(list: string | undefined): Element | undefined {
    const direct = (id: string | undefined): Element | undefined =>
      this.definitions.get(valueOf(this.lists.get(id), 'abstractNumId'));
    const [style] = this.styles.chain(valueOf(direct(list), 'numStyleLink'));
    return direct(valueOf(style, 'pPr', 'numPr', 'numId') ?? list);
  }

  private overrideOf(list: string, level: number): Element | undefined {
    return atLevel(childrenOf(this.lists.get(list), 'lvlOverride'), level);
  }

  private levelOf(list: string, level: number): Element | undefined {
    return (
      childOf(this.overrideOf(list, level), 'lvl') ??
      atLevel(childrenOf(this.definitionOf(list), 'lvl'), level)
    );
  }

  private startOf(list: string, level: number): number {
    return (
      Number(
        valueOf(this.overrideOf(list, level), 'startOverride') ?? valueOf(this.levelOf(list, level), 'start'),
      ) || 0
    );
  }
}

function atLevel(elements: Element[], level: number): Element | undefined {
  return elements.find((each) => attributeOf(each, 'ilvl') === String(level));
}

function roman(number: number): string {
  let text = '';
  for (const [sign, value] of Object.entries(ROMAN)) for (; number >= value; number -= value) text += sign;
  return text;
}

function counted(number: number, digits: string, units: string): string {
  const places = Array.from(String(number), Number).map(
    (digit, index, all) => digits.charAt(digit) + (digit === 0 ? '' : units.charAt(all.length - index - 2)),
  );
  return places.join('').replace(/零+/g, '零').replace(/零$/, '');
}
