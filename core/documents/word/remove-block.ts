import { notChanged } from '../office/text-edit';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import type { Editing } from './editing';
import { ancestorOf, contentOf, parentOf, remove } from './markup';
import { RunCutter } from './runs';

const ANCHOR = /^(bookmark|commentRange|perm|move(From|To)Range)(Start|End)$|^commentReference$/;
const FIXTURE = /^(drawing|pict|object|sectPr|footnoteRef|endnoteRef)$/;

/** Whether it holds more than text: a picture, the end of a section, or one end of a field. */
export function holdsFixture(block: Element): boolean {
  let depth = 0;
  for (const each of descendantsOf(block, '*')) {
    const type = each.localName === 'fldChar' ? attributeOf(each, 'fldCharType') : undefined;
    if (FIXTURE.test(each.localName ?? '') || (type && type !== 'begin' && depth === 0)) return true;
    depth += Number(type === 'begin') - Number(type === 'end');
  }
  return depth !== 0;
}

/** Removes a paragraph, a row or a cell. Its bookmarks and comments move to the paragraph beside it. */
export function removeBlock(editing: Editing, block: Element): void {
  if (holdsFixture(block))
    throw notChanged(
      'A row or column to be removed holds a picture or a part of a field. Empty its cells instead.',
    );

  for (const name of ['footnoteReference', 'endnoteReference'])
    for (const reference of descendantsOf(block, name)) editing.deleteNote(reference);

  const cutter = new RunCutter(editing);
  const anchors = descendantsOf(block, '*')
    .filter(({ localName }) => ANCHOR.test(localName ?? ''))
    .map((each) => cutter.isolate(each));

  if (editing.isTracked) {
    for (const run of descendantsOf(block, 'r')) if (!anchors.includes(run)) deleteRun(editing, run);
    for (const each of [block, ...descendantsOf(block, 'p')]) editing.track('del', each);
    return;
  }

  const table = block.localName === 'tr' ? ancestorOf(block, 'tbl') : undefined;
  const whole = table && contentOf(table, ['tr']).length === 1 ? table : block;
  const siblings = childrenOf(parentOf(whole)).filter(({ localName }) =>
    /^(p|tbl|tr|tc|sdt)$/.test(localName ?? ''),
  );
  const [previous, next] = [siblings[siblings.indexOf(whole) - 1], siblings[siblings.indexOf(whole) + 1]];

  // A story must end with a paragraph, and tables with none between them become one.
  if (
    whole.localName === 'p' &&
    ((!previous && !next) || (previous?.localName === 'tbl' && next?.localName !== 'p'))
  ) {
    remove(
      ...childrenOf(whole).filter(({ localName }) => localName !== 'pPr'),
      childOf(whole, 'pPr', 'numPr'),
    );
    for (const anchor of anchors) whole.appendChild(anchor);
    return;
  }

  const paragraphsIn = (each?: Element): Element[] =>
    each?.localName === 'p' ? [each] : descendantsOf(each, 'p');
  const [after] = paragraphsIn(next);
  const heir = after ?? paragraphsIn(previous).at(-1);
  const first = childrenOf(after).find(({ localName }) => localName !== 'pPr') ?? null;
  if (!heir && anchors.length > 0)
    throw notChanged('It holds a bookmark or a comment that would be lost. Empty its cells instead.');

  for (const anchor of anchors) heir?.insertBefore(anchor, first);
  remove(whole);
}

/** In an equation, the mark of a deletion lies within the run. */
function deleteRun(editing: Editing, run: Element): void {
  if (ancestorOf(run, 'oMath'))
    throw notChanged('The removal of an equation cannot be tracked. Make this edit without track.');
  editing.deleteRun(run);
}
