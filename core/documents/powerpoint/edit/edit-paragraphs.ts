import { lineText, notChanged } from '../../office/text-edit';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../../office/xml';
import { ancestryOf, bulletOf, levelStyles, roleOf, type Ancestry } from '../deck';
import { HANGING } from '../make/fit-text';
import { units } from '../make/markup';
import { levelOf, paragraphBullet } from '../paragraph-text';
import { identityOf } from '../read-objects';
import { detach } from '../remove-slides';
import type { SlideLine, Source } from '../slide-text';
import { blankCopy, copyOf, create, rewriteParagraph, type Site } from './rewrite-runs';

const LEAD = /^( *)(?:([-*•✓✔✗✘☐☑☒])|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)]) /;
/** Numbering other than `1.`, which is text unless the list beside it counts that way. */
const LETTERED = /^ *(\(|[a-z]|\d+\))/;
const BULLET = /^bu(None|Char|AutoNum|Blip|Font|FontTx)$/;

interface Lead {
  level: number;
  kind: 'none' | 'bullet' | 'number';
  /** Where it counts from, if it starts a list. */
  number?: number;
}

type Paragraph = SlideLine & { source: Source };

function kindOf(bullet: Element | undefined): Lead['kind'] {
  if (!bullet) return 'none';
  return bullet.localName === 'buAutoNum' ? 'number' : 'bullet';
}

/** Takes the bullet or number off `to`, unless `line` has such a sign typed out as text. */
function split(to: string, line: Paragraph): { lead?: Lead; text: string } {
  if (roleOf(line.source.shape) === 'title') return { text: to.replace(/^#+ /, '') };

  const match = LEAD.exec(to);
  const isTyped = !line.lead?.trim() && LEAD.test(lineText({ pieces: line.pieces }));
  const isText = LETTERED.test(to) && !LETTERED.test(line.lead ?? '');
  if (!match || isTyped || isText)
    return { text: line.lead && to.startsWith(line.lead) ? to.slice(line.lead.length) : to };

  const level = Math.min(Math.ceil((match[1]?.length ?? 0) / 2), 8);
  return {
    lead: { level, kind: match[2] ? 'bullet' : 'number', number: parseInt(to, 10) },
    text: to.slice(match[0].length),
  };
}

function isLike(paragraph: Element, { level, kind }: Lead, ancestry: Ancestry): boolean {
  return levelOf(paragraph) === level && kindOf(paragraphBullet(paragraph, ancestry)) === kind;
}

/** The nearest paragraph in the same shape that has that lead. */
function modelFor(near: Element, lead: Lead, ancestry: Ancestry): Element | undefined {
  const all = childrenOf(near.parentNode as Element, 'p');
  const at = all.indexOf(near);
  return [...all.slice(0, at + 1).reverse(), ...all.slice(at)].find(
    (each) => childOf(each, 'r') && isLike(each, lead, ancestry),
  );
}

function setLead(paragraph: Element, lead: Lead, ancestry: Ancestry): void {
  const model = modelFor(paragraph, lead, ancestry);
  if (isLike(paragraph, lead, ancestry)) return;

  const old = childOf(paragraph, 'pPr');
  const source = model ? childOf(model, 'pPr') : old;
  const properties = source ? copyOf(source) : create('pPr', paragraph);
  detach(old);
  paragraph.insertBefore(properties, paragraph.firstChild);
  if (model) return;

  for (const child of childrenOf(properties)) if (BULLET.test(child.localName ?? '')) detach(child);
  for (const name of ['marL', 'indent']) properties.removeAttribute(name);
  properties.setAttribute('lvl', String(lead.level));
  if (kindOf(bulletOf(levelStyles(ancestry, lead.level))) === lead.kind) return;

  const hanging = lead.kind === 'none' ? 0 : HANGING;
  properties.setAttribute('marL', String(units(HANGING * lead.level + hanging)));
  properties.setAttribute('indent', String(units(-hanging)));

  const later = childrenOf(properties).find(({ localName }) =>
    /^(tabLst|defRPr|extLst)$/.test(localName ?? ''),
  );
  const add = (name: string): Element =>
    properties.insertBefore(create(name, paragraph), later ?? null) as Element;
  if (lead.kind !== 'none')
    add('buFont').setAttribute('typeface', lead.kind === 'number' ? '+mj-lt' : 'Arial');
  if (lead.kind === 'none') add('buNone');
  else if (lead.kind === 'number') add('buAutoNum').setAttribute('type', 'arabicPeriod');
  else add('buChar').setAttribute('char', '•');
  if (lead.number && lead.number > 1)
    childOf(properties, 'buAutoNum')?.setAttribute('startAt', String(lead.number));
}

export function changeParagraph(line: Paragraph, hasLead: boolean, to: string, site: Site): void {
  const { element, shape } = line.source;
  if (hasLead && line.lead?.trim() && to.startsWith(line.lead))
    return rewriteParagraph(element, line.pieces, to.slice(line.lead.length), site);

  // Text that began with "1. " or "A. " behind its bullet still does.
  const isText = !hasLead && LEAD.test(lineText({ pieces: line.pieces }));
  const { lead, text } = isText ? { lead: undefined, text: to } : split(to, line);
  rewriteParagraph(element, line.pieces, text, site);

  const isCleared = hasLead && line.lead?.trim() && roleOf(shape) !== 'title';
  const wanted = lead ?? (isCleared ? { level: 0, kind: 'none' as const } : undefined);
  if (wanted) setLead(element, wanted, ancestryOf(site.file, site.part, shape));
}

/** With `isLeadShown`, the edit spelled out its neighbour's bullet, so that a line without one is to be plain. */
export function addParagraph(
  line: Paragraph,
  isBefore: boolean,
  isLeadShown: boolean,
  to: string,
  site: Site,
): Element {
  const { element: near, shape } = line.source;
  const ancestry = ancestryOf(site.file, site.part, shape);
  const { lead, text } = split(to, line);
  const isPlain = isLeadShown && line.lead?.trim() && roleOf(shape) !== 'title';
  const wanted = lead ?? (isPlain ? { level: 0, kind: 'none' as const } : undefined);

  const paragraph = blankCopy((wanted && modelFor(near, wanted, ancestry)) ?? near);
  near.parentNode?.insertBefore(paragraph, isBefore ? near : near.nextSibling);
  if (wanted) setLead(paragraph, wanted, ancestry);
  rewriteParagraph(paragraph, [], text, site);
  shiftAnimations({ ...line.source, element: paragraph }, 1, site);
  return paragraph;
}

export function removeParagraph(source: Source, site: Site): void {
  const { element } = source;
  const body = element.parentNode as Element;
  // A shape must have a paragraph, even if it is empty.
  if (childrenOf(body, 'p').length === 1) body.replaceChild(blankCopy(element), element);
  else {
    shiftAnimations(source, -1, site);
    detach(element);
  }
}

/** An animation names its paragraphs by their numbers. */
function shiftAnimations({ shape, element }: Source, step: 1 | -1, { file, part }: Site): void {
  const at = childrenOf(element.parentNode as Element, 'p').indexOf(element);
  const ranges = descendantsOf(childOf(file.xml(part), 'timing'), 'spTgt')
    .filter((target) => attributeOf(target, 'spid') === attributeOf(identityOf(shape), 'id'))
    .flatMap((target) => descendantsOf(target, 'pRg'));

  for (const range of ranges) {
    const [start = 0, end = 0] = ['st', 'end'].map((name) => Number(attributeOf(range, name)));
    if (step < 0 && start === at && end === at)
      throw notChanged(
        'That paragraph has an animation of its own. Change its text instead, or add the slide anew with edit_slides.',
      );
    if (start > at || (start === at && step > 0)) range.setAttribute('st', String(start + step));
    if (end >= at) range.setAttribute('end', String(end + step));
  }
}
