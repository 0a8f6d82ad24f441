import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { languageOf, strings, translate } from '../../resources/translations';
import { visibleText } from '../../resources/translations/visible-text';

const placeholders = (text: string) =>
  [...new Set([...text.matchAll(/\{(\w+)/g)].map(([, name]) => name))].sort().join();

test('every string is there in both languages, with the same placeholders', () => {
  const faulty = Object.entries(strings).filter(
    ([, [en, zh]]) => !en || !zh || placeholders(en) !== placeholders(zh),
  );
  expect(faulty).toEqual([]);
});

test('a word agrees with its count, and a value is inserted as it is', () => {
  expect(translate('en', { key: 'turn.stepLimit', values: { count: 1 } })).toContain('1 step.');
  expect(translate('en', { key: 'turn.stepLimit', values: { count: 2 } })).toContain('2 steps.');
  expect(translate('zh', { key: 'tool.named', values: { name: '$& {name}' } })).toBe('$& {name}');
});

test('a phrase from a newer version still shows its key and values', () => {
  expect(translate('en', { key: 'future.key', values: { path: 'a.txt' } })).toBe('future.key a.txt');
});

test('Chinese locales get Chinese, and all others English', () => {
  expect(['zh-CN', 'ZH_tw.UTF-8', 'fr', undefined].map(languageOf)).toEqual(['zh', 'zh', 'en', 'en']);
});

test('characters that could disguise a command are spelt out', () => {
  expect(visibleText('a\u202Eb\r\n\tc')).toBe('a\\u{202E}b\\u{D}\n\tc');
});

test('no two files define one key, as the later would silently win', () => {
  const folder = new URL('../../resources/translations/', import.meta.url);
  const keys = readdirSync(folder).flatMap(
    (name): string[] =>
      readFileSync(new URL(name, folder), 'utf8').match(/(?<=^ {2}')[^']+(?=': \[)/gm) ?? [],
  );

  expect(keys).toContain('settings.remote');
  expect(keys.filter((key, place) => keys.indexOf(key) !== place)).toEqual([]);
});

test('a phrase for the window stands for one that exists, and asks for no value that it lacks', () => {
  const plainer = Object.keys(strings).filter((key) => key.endsWith('.inWindow'));
  expect(plainer).toContain('model.noKey.inWindow');

  for (const key of plainer) {
    const given = placeholders(strings[key.replace('.inWindow', '')][0]).split(',');
    expect(given).toEqual(expect.arrayContaining(placeholders(strings[key][0]).split(',').filter(Boolean)));
  }
});
