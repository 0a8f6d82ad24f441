import { expect, test } from 'vitest';
import { isLocalAddress, parseDestination } from '../../../core/sandbox/destination';
import { seatbeltLaunch, seatbeltProfile } from '../../../core/sandbox/macos';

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

test('the macOS profile allows only loopback, and keeps the folders above a secret in place', () => {
  const { text, parameters } = seatbeltProfile(
    [
      { path: '/work', access: 'write', isFolder: true },
      { path: '/work/.git', access: 'pin', isFolder: true },
      { path: '/work/api/.env', access: 'hide', isFolder: false },
    ],
    '/temp',
  );
  const lines = text.replace(/\(param "(\w+)"\)/g, (_, key) => parameters[key]).split('\n');

  expect(lines.filter((line) => line.includes('network'))).toEqual([
    '(allow network-bind network-inbound (local ip "localhost:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    '(allow network-bind network-inbound network-outbound (subpath /temp))',
  ]);
  expect(lines).toContain('(deny file-write-unlink (literal /work/.git))');
  expect(lines).toContain('(deny file-write-unlink (literal /work/api))');
  expect(text.split('(').length).toBe(text.split(')').length);
});

test('a macOS launch keeps its marks, and drops what would run code outside the sandbox', () => {
  const env = { CAIRN_OWNER_1: 'a.', TMPDIR: '/elsewhere', DYLD_INSERT_LIBRARIES: 'x', BASH_ENV: 'x' };
  const launch = { program: 'bash', args: ['-c', 'ls'], cwd: '/work', env };
  const wrapped = seatbeltLaunch(
    'sandbox-exec',
    { launch, rules: [], userHome: '/me', folder: '/own' },
    '/temp',
  );

  expect(wrapped.env).toEqual({ CAIRN_OWNER_1: 'a.', TMPDIR: '/temp', TMP: '/temp', TEMP: '/temp' });
  expect(wrapped.args.slice(2, 4)).toEqual(['-D', 'PATH_0=/temp']);
  expect(wrapped.args.slice(-4)).toEqual(['--', 'bash', '-c', 'ls']);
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
