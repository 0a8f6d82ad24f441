/** Each row gives the characters from a code on. A `?` has no counterpart in Unicode's basic plane. */
const FONTS: Record<string, [first: number, characters: string][] | undefined> = {
  symbol: [
    [0x20, ' !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼'],
    [
      0xa0,
      '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪?〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭',
    ],
  ],
  wingdings: [
    [0x20, ' ✏✂✁????☎✆✉✉'],
    [0x36, '⌛⌨??????✇✍✍✌???☜☞☝☟✋☺?☹?☠⚐?✈☼?❄?✞?✠✡☪☯ॐ☸♈♉♊♋♌♍♎♏♐♑♒♓&&●❍■□□❑❒⬧⧫◆❖⬥⌧⮹⌘❀✿❝❞'],
    [0x80, '⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿'],
    [0x9e, '·•▪○○○◉◎○▪☐?✦★✶✴✹✵'],
    [0xd5, '⌫⌦⮘➢'],
    [0xdf, '←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂▭▫✗✓☒☑'],
  ],
  'wingdings 2': [
    [0x20, ' '],
    [0x4f, '✗✓☒☑☒☒'],
    [0x6a, '①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿'],
    [0x97, '●●○'],
    [0xa2, '■☐'],
  ],
  'wingdings 3': [[0x70, '▲▼△▽◀▶◁▷']],
  webdings: [[0x61, '✓?☐']],
};

/** In these, a letter's code stands for another character. */
export function isSymbolFont(font: string | undefined): font is string {
  return Object.hasOwn(FONTS, font?.toLowerCase() ?? '');
}

/** Word stores such a character by its code in the font, mostly moved up to U+F000. */
export function symbolOf(font: string, stored: number): string {
  const code = stored >= 0xf000 && stored <= 0xf0ff ? stored - 0xf000 : stored;
  if (code === 0x20) return ' ';
  if ((code > 0xff || !isSymbolFont(font)) && stored >= 0x20 && stored < 0xd800)
    return String.fromCharCode(stored);

  const rows = isSymbolFont(font) ? FONTS[font.toLowerCase()] : [];
  const [first = 0, characters = ''] = rows?.findLast(([start]) => start <= code) ?? [];
  const found = characters[code - first];
  return found && (found !== '?' || code === 0x3f) ? found : `[symbol ${code} of ${font}]`;
}
