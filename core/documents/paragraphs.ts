import { attributeOf, tagsOf, type Tag } from './office-xml';

/** Elements whose content is not the text as it reads: tab stops, moved text, and a shape's second copy. */
const SKIPPED = new Set(['tabs', 'tabLst', 'moveFrom', 'Fallback']);

/** Word and PowerPoint name their paragraphs, runs and tables alike. Gives a line to a paragraph or a row. */
export async function* paragraphText(xml: string): AsyncIterable<string> {
  let skipping: string | undefined;
  let cellDepth = 0;

  for await (const tags of tagsOf(xml)) {
    let text = '';

    for (const tag of tags) {
      if (skipping) {
        if (tag.name === `/${skipping}`) skipping = undefined;
      } else if (SKIPPED.has(tag.name)) skipping = tag.name;
      else {
        if (tag.name === 'tc') cellDepth++;
        if (tag.name === '/tc') cellDepth--;
        text += textOf(tag, cellDepth > 0);
      }
    }
    yield text;
  }
}

function textOf(tag: Tag, isInCell: boolean): string {
  switch (tag.name) {
    case 't':
      return tag.text;
    case 'tab':
      return '\t';
    case 'noBreakHyphen':
      return '-';
    case 'numPr':
      return '- ';
    case 'pStyle': {
      const level = /^Heading([1-6])$/i.exec(attributeOf(tag, '\\w+:val') ?? '')?.[1];
      return level ? `${'#'.repeat(Number(level))} ` : '';
    }
    case 'tc':
      return '| ';
    case '/tr':
      return isInCell ? '| ' : '|\n';
    case 'br':
    case 'cr':
    case '/p':
      return isInCell ? ' ' : '\n';
    default:
      return '';
  }
}
