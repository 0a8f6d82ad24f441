import type { OfficeFile } from '../../office/office-file';
import { escapeXml } from '../../office/xml';
import type { Run } from '../../outline';
import { settingOf } from './fit-text';
import type { Slot } from './layouts';
import { units } from './markup';
import type { Paragraph } from './slide-drafts';

/** The language decides which of the theme's fonts shows these scripts. */
const LANGUAGES: [RegExp, string][] = [
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, 'ja-JP'],
  [/\p{sc=Hangul}/u, 'ko-KR'],
  [/\p{sc=Han}/u, 'zh-CN'],
];

const HIGHEST_START = 32_767;

/** The slide, or the page of notes, that is being written. */
export interface Target {
  file: OfficeFile;
  part: string;
  /** Collects the addresses that were not made links. */
  unlinked: Set<string>;
}

export function runsMarkup(runs: Run[], target: Target, size?: number): string {
  const sized = size ? ` sz="${size * 100}"` : '';
  const written = runs.flatMap((run) => {
    const language = LANGUAGES.find(([script]) => script.test(run.text))?.[1];
    const attributes = [
      language && ` lang="${language}" altLang="en-US"`,
      sized,
      run.isBold && ' b="1"',
      run.isItalic && ' i="1"',
      run.isStruck && ' strike="sngStrike"',
    ].filter(Boolean);
    const font = run.isCode ? '<a:latin typeface="Courier New"/>' : '';
    const properties = `<a:rPr${attributes.join('')}>${font}${linkMarkup(run.link, target)}</a:rPr>`;

    const lines = run.text
      .split('\n')
      .map((text) => text && `<a:r>${properties}<a:t>${escapeXml(text)}</a:t></a:r>`);
    return lines.join(`<a:br><a:rPr${sized}/></a:br>`);
  });
  return `${written.join('')}<a:endParaRPr${sized}/>`;
}

/** A link to a file or a program could run it, and a malformed one makes PowerPoint refuse the deck. */
export function webAddress(link: string): string | undefined {
  try {
    return /^(https?|mailto):/i.test(link) ? new URL(link).href : undefined;
  } catch {
    return undefined;
  }
}

function linkMarkup(link: string | undefined, { file, part, unlinked }: Target): string {
  if (!link) return '';
  const address = webAddress(link);
  if (address) return `<a:hlinkClick r:id="${file.relate(part, 'hyperlink', address, true)}"/>`;

  unlinked.add(link);
  return '';
}

/** Writes only what differs from the slot's own styles, so that the text follows later changes to the master. */
export function paragraphsMarkup(paragraphs: Paragraph[], slot: Slot, scale: number, target: Target): string {
  const counts: ({ start: number; next: number } | undefined)[] = [];

  const written = paragraphs.map((paragraph) => {
    const { marker, style, level: depth } = paragraph;
    const { level, size, indent, hanging, gap } = settingOf(paragraph, slot, scale);

    // The items of one list all name the number that it starts at.
    const count = counts[depth];
    counts.length = depth;
    let bullet = level.hasBullet ? '<a:buNone/>' : '';
    if (typeof marker === 'number') {
      const start = count?.next === marker ? count.start : Math.min(Math.max(marker, 1), HIGHEST_START);
      counts[depth] = { start, next: marker + 1 };
      bullet = `<a:buFont typeface="+mj-lt"/><a:buAutoNum type="arabicPeriod"${start > 1 ? ` startAt="${start}"` : ''}/>`;
    } else if (marker) bullet = level.hasBullet ? '' : '<a:buFont typeface="Arial"/><a:buChar char="•"/>';

    const isMoved = bullet !== '' || indent !== level.indent || (!slot.placeholder && indent > 0);
    const margins = isMoved ? ` marL="${units(indent)}" indent="${units(-hanging)}"` : '';
    const space = gap === level.gap ? '' : `<a:spcBef><a:spcPts val="${gap * 100}"/></a:spcBef>`;
    const properties = `<a:pPr${margins}${depth ? ` lvl="${depth}"` : ''}>${space}${bullet}</a:pPr>`;

    const look = {
      ...(style === 'heading' && { isBold: true }),
      ...(style === 'quote' && { isItalic: true }),
    };
    const runs = paragraph.runs.map((run) => ({ ...run, ...look }));
    const isInherited = slot.isInherited && size === Math.round(level.size);
    return `<a:p>${properties}${runsMarkup(runs, target, isInherited ? undefined : size)}</a:p>`;
  });
  return written.join('');
}
