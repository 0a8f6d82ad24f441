import { expect, test } from 'vitest';
import { fileInAddress, fileInText, NAME_IN_PROSE } from '../../../core/markdown/file-names';
import { htmlOf, parse } from '../../../core/markdown/html';
import { texToHtml } from '../../../core/markdown/tex';
import { markdownLines } from '../../../src-main/cli/markdown';

const html = (text: string) => htmlOf(parse(text));
const formulasIn = (text: string) =>
  parse(text)
    .flatMap((token) => token.children ?? [token])
    .filter(({ type, info }) => /^maths(_block)?$/.test(type) && !info)
    .map(({ content }) => content.trim());

test.each([
  ['$a*b*c$', ['a*b*c']],
  ['$$a_1$$ and \\(b_2\\) and \\[c^3\\]', ['a_1', 'b_2', 'c^3']],
  ['面积为$\\pi r^2$平方米，即\\(x\\)。', ['\\pi r^2', 'x']],
  ['the $n$th of H$_2$O, 2$^{nd}$', ['n', '_2', '^{nd}']],
  ['$5 buys $x$, and $\\$3$', ['x', '\\$3']],
  ['Thus\n$$\na\n- b\n=\nc\n$$\nholds', ['a\n- b\n=\nc']],
  ['1. So\n   \\[\n   a \\\\[2pt]\n   + b\n   \\]\n> $$\n> c\n> $$', ['a \\\\[2pt]\n+ b', 'c']],
  ['| a | b |\n|---|---|\n| $P(A|B)$ | $|x|$ |', ['P(A|B)', '|x|']],
  ['售价$10，面积为$\\pi r^2$，记作$S_总$。', ['\\pi r^2', 'S_总']],
  ['$5 and $10', []],
  ['$5-$10, or US$5/US$10', []],
  ['5$和10$', []],
  ['价格$5，另一个$10', []],
  ['Chez A ($$), Chez B ($$$) and the van ($) or the bar ($).', []],
  ['From $, $$ and $$$ to $$$$, or **$$** and **$$$**', []],
  ['$$ – moderate; $$$ – dear', []],
  ['老店（$$）和新店（$$$）', []],
  ['Was **$5**, now **$X**, by =$A1*$B1 or $a+$b', []],
  ['$x^*$s, Na$^+$ions, $*$, $.5x$ and $(0, 1]$', ['x^*', '^+', '*', '.5x', '(0, 1]']],
  ['$HOME/$USER', []],
  ['$FOO$BAR', []],
  ['${a}${b} $(pwd)/$(name) $a->$b', []],
  ['$5 or `$x$`, \\$a\\$', []],
  ['see \\[1\\] and \\[optional\\]', []],
  ['$$ is the process\n\nand $$ again', []],
  ['| a | b |\n|---|---|\n| $ | $$ |\n| $5 | 6$ |', []],
])('the formulas in %j are %j', (text, formulas) => expect(formulasIn(text)).toEqual(formulas));

test('Copy and the terminal keep a formula as it was written', () => {
  const text = 'So $a*b*c$, \\(x_1 \\\\ y_1\\) and $5.\n\n$$\na\n- b\n$$';
  expect(markdownLines(text, 80).join('\n')).toBe(text);
  expect(html(text).replaceAll('<br>', '\n')).toBe(`<p>${text.replace('\n\n', '</p>\n<p>')}</p>\n`);
});

test('a cell can have several lines, and a tag is text anywhere else', () => {
  const text = '| a |\n|---|\n| one<br>two `<br>` |\n\n<br>';
  expect(html(text)).toMatch(/<td>one<br>\ntwo <code>&lt;br&gt;<\/code><\/td>[^]*<p>&lt;br&gt;<\/p>/);
  expect(
    markdownLines(text, 80)
      .slice(2, 4)
      .map((line) => line.slice(0, 3)),
  ).toEqual(['one', 'two']);
});

test('task lists and footnotes lose no text', () => {
  expect(html('- [x] a\n- [ ] b\n- \\[x] c').replace(/<\/?span.*?>/g, '')).toBe(
    '<ul>\n<li>☑ a</li>\n<li>☐ b</li>\n<li>[x] c</li>\n</ul>\n',
  );
  expect(html('A[^why] x^[2] [^a-z]\n\n[^why]: So\n[^unused]: Kept').replaceAll('\n', '')).toBe(
    '<p>A<sup>1</sup> x^[2] [^a-z]</p><div class="footnote"><sup>1</sup><p>So</p></div><div class="footnote"><sup>2</sup><p>Kept</p></div>',
  );
  expect(html('Not yet defined[^2]')).toContain('<sup>2</sup>');
});

test.each(
  [
    '\\frac{1}{',
    '\\href{https://example.test}{x}',
    '\\includegraphics{a.png}',
    '\\def\\a{\\a\\a}\\a',
    '\\def\\a#1{\\a{#1#1}}\\a x',
    '\\begin{alignat}{999999999}a\\end{alignat}',
    `${'{'.repeat(2400)}x${'}'.repeat(2399)}`,
    'x+'.repeat(3000),
  ].map((tex) => [tex.slice(0, 40), tex]),
)('%s is not drawn', (_, tex) => expect(texToHtml(tex, true)).toBeUndefined());

test('TeX may have simple macros, and its sizes and its text are contained', () => {
  const drawn = texToHtml(
    '\\newcommand{\\RR}{\\mathbb{R}}\\RR\\rule{9999em}{1em}\\text{<img style="x">}',
    false,
  );
  expect(drawn).toContain('mathbb');
  expect(drawn).not.toMatch(/:9999em|<img| style="x/);
});

test('a text of nothing but delimiters is parsed', () => {
  for (const piece of ['\\[\n', '\\( ', '$a ', '[^1]']) expect(parse(piece.repeat(3000))).not.toEqual([]);
});

test('names of files are found in prose, code and addresses', () => {
  expect('见src/a.js:116，or (b.py). Not 3.14'.split(NAME_IN_PROSE).filter((_, at) => at % 2)).toEqual([
    'src/a.js:116',
    'b.py',
  ]);
  expect(['a.js:3-9', 'Makefile:2', '销售 表.xlsx', 'test', 'https://a.b/c.js'].map(fileInText)).toEqual([
    { name: 'a.js', line: 3 },
    { name: 'Makefile', line: 2 },
    { name: '销售 表.xlsx' },
    undefined,
    undefined,
  ]);
  expect(
    ['Q3%20a.md#top', 'file:///p/a.js#L7', 'a.js:4', '//host/a.png', 'https://a.b/c.png', '#top'].map(
      fileInAddress,
    ),
  ).toEqual([
    { name: 'Q3 a.md' },
    { name: '/p/a.js', line: 7 },
    { name: 'a.js', line: 4 },
    undefined,
    undefined,
    undefined,
  ]);
});
