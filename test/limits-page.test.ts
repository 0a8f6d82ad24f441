import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';

const FIGURE = /(\d+(?:,\d{3})*(?:\.\d+)?)(%| (?:[KMG]B|s|minutes?|hour|day)\b)?/g;

/** What a figure's unit comes to in bytes or milliseconds. Constants count sizes in both ways. */
const UNITS = {
  '': [1],
  '%': [0.01],
  KB: [1e3, 2 ** 10],
  MB: [1e6, 2 ** 20],
  GB: [2 ** 30],
  s: [1000],
  minute: [60_000],
  minutes: [60_000],
  hour: [3_600_000],
  day: [86_400_000],
};

/** Most of these constants are private to their files, so they are read from the source. */
function valueOf(path: string, reference: string): number {
  const [name] = /^\w+/.exec(reference);
  const [, code] = new RegExp(`const ${name} = ([^;]*?)(?: as const)?;`).exec(readFileSync(path, 'utf8'));
  const value = runInNewContext(`const ${name} = ${code}; ${reference}`, {
    MEGABYTE: 2 ** 20,
    MAX_VALUE_BYTES: NaN,
  });

  if (/MEGABYTES|_MB$/.test(name)) return value * 2 ** 20;
  if (name.endsWith('MINUTES')) return value * 60_000;
  return name.endsWith('SECONDS') ? value * 1000 : value;
}

test('each figure on the page of limits is that of the constant beside it', () => {
  const rows = readFileSync('docs/limits.md', 'utf8').match(/^\| (?!What \|).*/gm);
  expect(rows.length).toBeGreaterThan(0);

  for (const row of rows) {
    const [, what, limit, , source] = row.split('|');
    const values = [...source.matchAll(/\[(.+?)\]\((\.\..*?)\)/g)].flatMap(([, names, path]) =>
      [...names.matchAll(/`(.+?)`/g)].map(([, reference]) => valueOf(join('docs', path), reference)),
    );
    expect.soft(values.length, what).toBeGreaterThan(0);

    const stated = [...limit.matchAll(FIGURE)].map(([, figure, unit = ''], index) => {
      const readings = UNITS[unit.trim()].map((size) => size * Number(figure.replaceAll(',', '')));
      return readings.find((each) => Math.abs(each - values[index]) < 1e-6) ?? readings[0];
    });
    expect.soft(stated, what).toEqual(values.map((value) => expect.closeTo(value, 6)));
  }
});
