import { expect, test } from 'vitest';
import { isLocalAddress, parseDestination } from '../../../../core/workspace/sandbox/destination';
import { seatbeltProfile } from '../../../../core/workspace/sandbox/macos';

test('the macOS profile takes paths as parameters, and puts narrower rules later', () => {
  const workspace = '/Users/a/") (allow default';
  const { text, parameters } = seatbeltProfile(
    [
      { path: `${workspace}/.env`, access: 'hide', isFolder: false },
      { path: `${workspace}/.cairn`, access: 'protect', isFolder: true },
      { path: workspace, access: 'write', isFolder: true },
    ],
    '/temp',
  );
  expect(text).toContain('(deny default)');
  expect(text).not.toContain('/Users');

  expect(text.replace(/\(param "(\w+)"\)/g, (_, key) => parameters[key])).toContain(
    [
      `(allow file-read* file-write* (subpath ${workspace}))`,
      `(deny file-write* (subpath ${workspace}/.cairn))`,
      `(deny file-read* file-write* (subpath ${workspace}/.env))`,
    ].join('\n'),
  );
});

test('hosts are put in their usual form, and malformed ones are refused', () => {
  expect(parseDestination('Site.Test.:443')).toEqual({ host: 'site.test', port: 443 });
  expect(parseDestination('0x7f.1:80')?.host).toBe('127.0.0.1');
  for (const bad of ['a.test', 'a..test:1', 'a@b.test:1', 'a.test:0', 'a%00.test:1', '*.test:1']) {
    expect(parseDestination(bad)).toBeUndefined();
  }
});

test('loopback and link-local addresses are known in every form', () => {
  const local = ['127.0.0.2', '0.0.0.0', '::1', '::ffff:127.0.0.1', '169.254.1.1', 'fe80::1'];
  expect([...local, '192.0.2.1', '2001:db8::1'].filter(isLocalAddress)).toEqual(local);
});
