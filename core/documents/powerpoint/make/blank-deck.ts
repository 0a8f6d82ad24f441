import { ACCENTS, DRAWING } from '../../office/chart-markup';
import { OfficeFile, XML_HEAD } from '../../office/office-file';
import type { Box } from './layouts';
import {
  canvas,
  color,
  COLOR_MAP,
  contentType,
  inheriting,
  MASTER_COLORS,
  numberParagraph,
  partMarkup,
  plainParagraph,
  shapeMarkup,
  units,
  type Shape,
} from './markup';

export const THEME_TYPE = 'application/vnd.openxmlformats-officedocument.theme+xml';

const MAIN = 'ppt/presentation.xml';
const MASTER = 'ppt/slideMasters/slideMaster1.xml';

/** Masters and layouts are numbered together, from here up. */
const FIRST_MASTER_ID = 2 ** 31;
const TABLE_STYLE = '{7C1E5A30-4D2B-4F86-B1A7-0E9C3D5F6A21}';

const COLORS = {
  dk1: '22282F',
  lt1: 'FFFFFF',
  dk2: '14304F',
  lt2: 'EFF3F8',
  ...Object.fromEntries(ACCENTS.map((accent, index) => [`accent${index + 1}`, accent])),
  hlink: '2F7BD0',
  folHlink: '7B64B0',
};
const SCRIPT_FONTS = {
  Jpan: 'Yu Gothic',
  Hang: 'Malgun Gothic',
  Hans: 'Microsoft YaHei',
  Hant: 'Microsoft JhengHei',
};

function box(x: number, y: number, width: number, height: number): Box {
  return { x, y, width, height };
}

function body(anchor: string, firstLevel = ''): string {
  const properties = `<a:bodyPr lIns="0" rIns="0" anchor="${anchor}"><a:normAutofit/></a:bodyPr>`;
  return `${properties}<a:lstStyle>${firstLevel}</a:lstStyle>`;
}

function plainLevel(size: number, fill: string, align = 'l'): string {
  const font = `<a:defRPr sz="${size * 100}">${color(fill)}</a:defRPr>`;
  return `<a:lvl1pPr marL="0" indent="0" algn="${align}"><a:buNone/>${font}</a:lvl1pPr>`;
}

function font(size: number, fill: string, kind: 'mj' | 'mn'): string {
  const faces = `<a:latin typeface="+${kind}-lt"/><a:ea typeface="+${kind}-ea"/><a:cs typeface="+${kind}-cs"/>`;
  return `<a:defRPr sz="${size * 100}" b="${Number(kind === 'mj')}">${color(fill)}${faces}</a:defRPr>`;
}

const TITLE_PROMPT = plainParagraph('Click to add a title');
const TEXT_PROMPT = plainParagraph('Click to add text');
const LEVEL_PROMPTS = ['Click to add text', 'Second level', 'Third level', 'Fourth level', 'Fifth level']
  .map((text, level) => plainParagraph(text, level))
  .join('');

const TITLE: Shape = { name: 'Title', placeholder: 'type="title"', text: inheriting(TITLE_PROMPT) };
const CONTENT: Shape = { name: 'Content', placeholder: 'idx="1"', text: inheriting(LEVEL_PROMPTS) };
const FOOTER: Shape = {
  name: 'Footer',
  placeholder: 'type="ftr" sz="quarter" idx="11"',
  text: inheriting('<a:p/>'),
};
const NUMBER: Shape = {
  name: 'Slide Number',
  placeholder: 'type="sldNum" sz="quarter" idx="12"',
  text: inheriting(numberParagraph('‹#›')),
};

function band(where: Box, fill: string): Shape {
  return { name: 'Band', box: where, look: `${color(fill)}<a:ln><a:noFill/></a:ln>` };
}

const MASTER_SHAPES: Shape[] = [
  band(box(0, 46, 10, 40), 'accent1'),
  { ...TITLE, box: box(56, 28, 848, 76), text: body('ctr') + TITLE_PROMPT },
  {
    name: 'Text',
    placeholder: 'type="body" idx="1"',
    box: box(56, 116, 848, 372),
    text: body('t') + LEVEL_PROMPTS,
  },
  { ...FOOTER, box: box(56, 498, 700, 26), text: `${body('ctr', plainLevel(12, 'accent6'))}<a:p/>` },
  {
    ...NUMBER,
    box: box(824, 498, 80, 26),
    text: body('ctr', plainLevel(12, 'accent6', 'r')) + numberParagraph('‹#›'),
  },
];

/** One with a background of its own leaves out the master's band. */
const LAYOUTS: { name: string; type: string; background?: string; shapes: Shape[] }[] = [
  {
    name: 'Title Slide',
    type: 'title',
    background: 'tx2',
    shapes: [
      band(box(0, 0, 24, 540), 'accent1'),
      {
        name: 'Title',
        placeholder: 'type="ctrTitle"',
        box: box(96, 120, 780, 170),
        text: body('b', plainLevel(44, 'bg1')) + TITLE_PROMPT,
      },
      {
        name: 'Subtitle',
        placeholder: 'type="subTitle" idx="1"',
        box: box(96, 302, 780, 140),
        text: body('t', plainLevel(22, 'bg2')) + TEXT_PROMPT,
      },
    ],
  },
  { name: 'Title and Content', type: 'obj', shapes: [TITLE, CONTENT, FOOTER, NUMBER] },
  {
    name: 'Section Header',
    type: 'secHead',
    background: 'bg2',
    shapes: [
      band(box(0, 0, 24, 540), 'accent1'),
      { ...TITLE, box: box(96, 150, 780, 140), text: body('b', plainLevel(40, 'tx2')) + TITLE_PROMPT },
      {
        name: 'Text',
        placeholder: 'type="body" idx="1"',
        box: box(96, 298, 780, 110),
        text: body('t', plainLevel(20, 'tx1')) + TEXT_PROMPT,
      },
      FOOTER,
      NUMBER,
    ],
  },
  {
    name: 'Two Content',
    type: 'twoObj',
    shapes: [
      TITLE,
      { ...CONTENT, placeholder: 'sz="half" idx="1"', box: box(56, 116, 408, 372) },
      { ...CONTENT, placeholder: 'sz="half" idx="2"', box: box(496, 116, 408, 372) },
      FOOTER,
      NUMBER,
    ],
  },
  { name: 'Title Only', type: 'titleOnly', shapes: [TITLE, FOOTER, NUMBER] },
];

function textStyles(): string {
  const levels = [24, 20, 18, 18, 18].map((size, level) => {
    const gap = `<a:spcBef><a:spcPts val="${level === 0 ? 1200 : 500}"/></a:spcBef>`;
    const bullet = `<a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="${level % 2 ? '–' : '•'}"/>`;
    const name = `a:lvl${level + 1}pPr`;
    return `<${name} marL="${units(24 * (level + 1))}" indent="${units(-24)}" algn="l">${gap}${bullet}${font(size, 'tx1', 'mn')}</${name}>`;
  });
  const title = `<a:lvl1pPr algn="l"><a:lnSpc><a:spcPct val="95000"/></a:lnSpc><a:buNone/>${font(30, 'tx2', 'mj')}</a:lvl1pPr>`;
  const other = `<a:lvl1pPr>${font(18, 'tx1', 'mn')}</a:lvl1pPr>`;
  return `<p:txStyles><p:titleStyle>${title}</p:titleStyle><p:bodyStyle>${levels.join('')}</p:bodyStyle><p:otherStyle>${other}</p:otherStyle></p:txStyles>`;
}

export function themeMarkup(): string {
  const colors = Object.entries(COLORS).map(
    ([name, value]) => `<a:${name}><a:srgbClr val="${value}"/></a:${name}>`,
  );
  const scripts = Object.entries(SCRIPT_FONTS).map(
    ([script, face]) => `<a:font script="${script}" typeface="${face}"/>`,
  );
  const faces = `<a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>${scripts.join('')}`;
  const thrice = (list: string, style: string): string => `<a:${list}>${style.repeat(3)}</a:${list}>`;

  return [
    `${XML_HEAD}<a:theme xmlns:a="${DRAWING}" name="Cairn"><a:themeElements>`,
    `<a:clrScheme name="Cairn">${colors.join('')}</a:clrScheme>`,
    `<a:fontScheme name="Cairn"><a:majorFont>${faces}</a:majorFont><a:minorFont>${faces}</a:minorFont></a:fontScheme>`,
    '<a:fmtScheme name="Cairn">',
    thrice('fillStyleLst', color('phClr')),
    thrice('lnStyleLst', `<a:ln w="12700">${color('phClr')}</a:ln>`),
    thrice('effectStyleLst', '<a:effectStyle><a:effectLst/></a:effectStyle>'),
    thrice('bgFillStyleLst', color('phClr')),
    '</a:fmtScheme></a:themeElements></a:theme>',
  ].join('');
}

function tableStyles(): string {
  const text = (fill: string, bold = ''): string =>
    `<a:tcTxStyle${bold}><a:fontRef idx="minor"><a:prstClr val="black"/></a:fontRef><a:schemeClr val="${fill}"/></a:tcTxStyle>`;
  const cell = (fill: string, borders = ''): string =>
    `<a:tcStyle><a:tcBdr>${borders}</a:tcBdr><a:fill>${color(fill)}</a:fill></a:tcStyle>`;
  const borders = ['left', 'right', 'top', 'bottom', 'insideH', 'insideV'].map((side) => {
    const line = side === 'bottom' ? `<a:ln w="9525">${color('accent6')}</a:ln>` : '<a:ln><a:noFill/></a:ln>';
    return `<a:${side}>${line}</a:${side}>`;
  });

  return [
    `${XML_HEAD}<a:tblStyleLst xmlns:a="${DRAWING}" def="${TABLE_STYLE}"><a:tblStyle styleId="${TABLE_STYLE}" styleName="Cairn">`,
    `<a:wholeTbl>${text('dk1')}${cell('lt1', borders.join(''))}</a:wholeTbl><a:band2H>${cell('lt2')}</a:band2H>`,
    `<a:firstRow>${text('lt1', ' b="on"')}${cell('dk2')}</a:firstRow></a:tblStyle></a:tblStyleLst>`,
  ].join('');
}

/** A 16:9 deck with a theme, a master and layouts, and no slides. */
export function blankDeck(): OfficeFile {
  const file = OfficeFile.blank();
  const add = (
    owner: string,
    kind: string,
    part: string,
    markup: string,
    type = contentType(kind),
  ): string => {
    file.put(part, markup, type);
    return file.relate(owner, kind, part);
  };

  const layouts = LAYOUTS.map(({ name, type, background, shapes }, index) => {
    const part = `ppt/slideLayouts/slideLayout${index + 1}.xml`;
    const content = canvas(shapes.map(shapeMarkup), { name, background }) + MASTER_COLORS;
    const attributes = `${background ? ' showMasterSp="0"' : ''} type="${type}" preserve="1"`;
    const id = add(MASTER, 'slideLayout', part, partMarkup('sldLayout', content, attributes));
    file.relate(part, 'slideMaster', MASTER);
    return `<p:sldLayoutId id="${FIRST_MASTER_ID + 1 + index}" r:id="${id}"/>`;
  });

  const shapes = canvas(MASTER_SHAPES.map(shapeMarkup), { background: 'bg1' });
  const master = `${shapes}${COLOR_MAP}<p:sldLayoutIdLst>${layouts.join('')}</p:sldLayoutIdLst>${textStyles()}`;
  const id = add(MAIN, 'slideMaster', MASTER, partMarkup('sldMaster', master));

  add(MASTER, 'theme', 'ppt/theme/theme1.xml', themeMarkup(), THEME_TYPE);
  file.relate(MAIN, 'theme', 'ppt/theme/theme1.xml');
  add(MAIN, 'presProps', 'ppt/presProps.xml', partMarkup('presentationPr', ''));
  add(MAIN, 'viewProps', 'ppt/viewProps.xml', partMarkup('viewPr', ''));
  add(MAIN, 'tableStyles', 'ppt/tableStyles.xml', tableStyles());

  const presentation = [
    `<p:sldMasterIdLst><p:sldMasterId id="${FIRST_MASTER_ID}" r:id="${id}"/></p:sldMasterIdLst>`,
    `<p:sldSz cx="${units(960)}" cy="${units(540)}"/><p:notesSz cx="${units(540)}" cy="${units(720)}"/>`,
    `<p:defaultTextStyle><a:lvl1pPr>${font(18, 'tx1', 'mn')}</a:lvl1pPr></p:defaultTextStyle>`,
  ].join('');
  add('', 'officeDocument', MAIN, partMarkup('presentation', presentation), contentType('presentation.main'));
  return file;
}
