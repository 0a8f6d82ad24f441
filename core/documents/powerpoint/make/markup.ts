import { DRAWING } from '../../office/chart-markup';
import { RELATIONSHIPS, XML_HEAD } from '../../office/office-file';
import { escapeXml } from '../../office/xml';
import { UNITS_PER_POINT } from '../deck';
import type { Box } from './layouts';

export const PRESENTATION = 'http://schemas.openxmlformats.org/presentationml/2006/main';

export const COLOR_MAP =
  '<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>';
export const MASTER_COLORS = '<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>';
export const RECTANGLE = '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>';

export function contentType(kind: string): string {
  return `application/vnd.openxmlformats-officedocument.presentationml.${kind}+xml`;
}

export function units(points: number): number {
  return Math.round(points * UNITS_PER_POINT);
}

export function partMarkup(name: string, content: string, attributes = ''): string {
  const prefixes = `xmlns:a="${DRAWING}" xmlns:r="${RELATIONSHIPS}" xmlns:p="${PRESENTATION}"`;
  return `${XML_HEAD}<p:${name} ${prefixes}${attributes}>${content}</p:${name}>`;
}

/** The shapes' ids start at 2. */
export function canvas(shapes: string[], { name = '', background = '' } = {}): string {
  const group = '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>';
  const fill = background && `<p:bg><p:bgPr>${color(background)}<a:effectLst/></p:bgPr></p:bg>`;
  return `<p:cSld${name && ` name="${name}"`}>${fill}<p:spTree>${group}${shapes.join('')}</p:spTree></p:cSld>`;
}

export function color(name: string): string {
  return `<a:solidFill><a:schemeClr val="${name}"/></a:solidFill>`;
}

export function position({ x, y, width, height }: Box, prefix = 'a', attributes = ''): string {
  const size = `<a:ext cx="${units(width)}" cy="${units(height)}"/>`;
  return `<${prefix}:xfrm${attributes}><a:off x="${units(x)}" y="${units(y)}"/>${size}</${prefix}:xfrm>`;
}

export interface Shape {
  name: string;
  /** The attributes of its `p:ph`. */
  placeholder?: string;
  /** Without one, it lies where its placeholder does. */
  box?: Box;
  look?: string;
  /** The content of its `p:txBody`. */
  text?: string;
}

export function shapeMarkup({ name, placeholder, box, look = '', text }: Shape, index: number): string {
  const kind = placeholder
    ? `<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph ${placeholder}/></p:nvPr>`
    : `<p:cNvSpPr${text ? ' txBox="1"' : ''}/><p:nvPr/>`;
  const geometry = box ? position(box) + RECTANGLE : '';
  const body = text ? `<p:txBody>${text}</p:txBody>` : '';
  return `<p:sp><p:nvSpPr>${identity(name, index)}${kind}</p:nvSpPr><p:spPr>${geometry}${look}</p:spPr>${body}</p:sp>`;
}

export function identity(name: string, index: number, description = ''): string {
  const described = description && ` descr="${escapeXml(description)}"`;
  return `<p:cNvPr id="${index + 2}" name="${name} ${index + 1}"${described}/>`;
}

/** The text of a placeholder that takes all its formatting from its layout. */
export function inheriting(paragraphs: string): string {
  return `<a:bodyPr/><a:lstStyle/>${paragraphs}`;
}

export function plainParagraph(text: string, level = 0): string {
  return `<a:p><a:pPr lvl="${level}"/><a:r><a:rPr lang="en-US"/><a:t>${escapeXml(text)}</a:t></a:r></a:p>`;
}

export function numberParagraph(shown: number | string): string {
  const field = 'id="{5B1A0C52-7E0D-4B6F-9A55-3C1D2E8F4A10}" type="slidenum"';
  return `<a:p><a:fld ${field}><a:rPr lang="en-US"/><a:t>${shown}</a:t></a:fld></a:p>`;
}
