import { expect, test } from 'vitest';
import { macosSockets } from '../../../core/workspace/listeners';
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
    [5432],
  );
  const lines = text.replace(/\(param "(\w+)"\)/g, (_, key) => parameters[key]).split('\n');

  expect(lines.filter((line) => line.includes('network'))).toEqual([
    '(allow network-bind network-inbound (local ip "*:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    '(allow network-bind (local unix-socket (subpath /temp)))',
    '(allow network-outbound (remote unix-socket (subpath /temp)))',
    '(deny network-outbound (remote ip "localhost:5432"))',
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
    {
      launch,
      rules: [],
      folder: '/own',
      caches: [{ name: 'npm', path: '/me/.npm', redirect: 'npm_config_cache', own: '/cache' }],
    },
    '/temp',
    [],
  );

  expect(wrapped.env).toEqual({
    CAIRN_OWNER_1: 'a.',
    TMPDIR: '/temp',
    TMP: '/temp',
    TEMP: '/temp',
    npm_config_cache: '/cache',
  });
  expect(wrapped.args.slice(2, 6)).toEqual(['-D', 'PATH_0=/cache', '-D', 'PATH_1=/temp']);
  expect(wrapped.args.slice(-4)).toEqual(['--', 'bash', '-c', 'ls']);
});

test("on macOS a port is the session's only if a marked process holds it", () => {
  const netstat = `Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.5173         *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp46      0      0  *.88                   *.*                    LISTEN
tcp4       0      0  127.0.0.1.50001        127.0.0.1.5173         ESTABLISHED`;
  const lsof = 'p410\nf7\nn[::1]:5432\np977\nf21\nn127.0.0.1:5173\n';
  const ps = '  410 postgres HOME=/Users/me\n  977 node vite MARK=one.\n';

  expect(macosSockets({ netstat, lsof, ps }, (text) => text.includes('MARK=one.'))).toEqual([
    { port: 5432, isOwn: false },
    { port: 5173, isOwn: true },
    { port: 88, isOwn: false },
  ]);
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
