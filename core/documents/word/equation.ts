import { childOf, childrenOf, type Element } from '../office/xml';
import { isOn, valueOf } from './markup';

const ACCENTS: Record<string, string | undefined> = {
  '\u0302': 'hat',
  '\u0303': 'tilde',
  '\u0304': 'bar',
  '\u0305': 'bar',
  '\u0307': 'dot',
  '\u0308': 'ddot',
  '\u20D7': 'vec',
};

/** One of Word's equations in LaTeX, with its symbols left as they are. */
export function latexOf(element: Element | undefined): string {
  const name = element?.localName ?? '';
  const part = (child: string): string => latexOf(childOf(element, child));
  const all = (child: string): string[] => childrenOf(element, child).map(latexOf);
  const setting = (key: string): string | undefined => valueOf(element, `${name}Pr`, key);
  const script = (sign: string, child: string): string =>
    all(child)
      .map((text) => text && `${sign}{${text}}`)
      .join('');
  const scripts = (): string => script('_', 'sub') + script('^', 'sup');

  switch (name) {
    case 't':
      return (element?.textContent ?? '').replace(/[\s\u2061-\u2064]/g, ' ').replace(/[{}]/g, '\\$&');
    case 'del':
      return '';
    case 'f':
      return setting('type') === 'noBar'
        ? `{${part('num')} \\atop ${part('den')}}`
        : `\\frac{${part('num')}}{${part('den')}}`;
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return part('e') + scripts();
    case 'sPre':
      return `{}${scripts()}${part('e')}`;
    case 'rad':
      return `\\sqrt${all('deg')
        .map((degree) => degree && `[${degree}]`)
        .join('')}{${part('e')}}`;
    case 'nary':
      return `${setting('chr') ?? '∫'}${scripts()}{${part('e')}}`;
    case 'd':
      return (
        (setting('begChr') ?? '(') + all('e').join(setting('sepChr') ?? '|') + (setting('endChr') ?? ')')
      );
    case 'func':
      return `${part('fName')} ${part('e')}`;
    case 'limLow':
      return part('e') + script('_', 'lim');
    case 'limUpp':
      return part('e') + script('^', 'lim');
    case 'acc':
      return `\\${ACCENTS[setting('chr') ?? '\u0302'] ?? `overset{${setting('chr')}}`}{${part('e')}}`;
    case 'bar':
      return `\\${setting('pos') === 'top' ? 'over' : 'under'}line{${part('e')}}`;
    case 'phant':
      return setting('show') === undefined || isOn(childOf(element, 'phantPr', 'show')) ? part('e') : '';
    case 'm':
      return `\\begin{matrix}${all('mr').join(' \\\\ ')}\\end{matrix}`;
    case 'mr':
      return all('e').join(' & ');
    case 'eqArr':
      return all('e').join(' \\\\ ');
    case 'oMathPara':
      return all('oMath').join(' \\\\ ');
    default:
      return childrenOf(element).map(latexOf).join('');
  }
}
