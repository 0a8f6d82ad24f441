// `electron PATH` starts the app at PATH, whose main entry must be CommonJS.
const { app } = require('electron');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

function polyfillMain() {
  require('./core-js.cjs');
  require('./no-finalizers.cjs');
  require('./polyfills.cjs');
  globalThis.crypto ??= require('node:crypto').webcrypto;
  globalThis.File ??= require('node:buffer').File;
  // oxlint-disable-next-line typescript/unbound-method -- it is only tested for
  process.getBuiltinModule ??= require;
}

const read = (name) => fs.readFileSync(path.join(__dirname, name), 'utf8');
const polyfills = () => `${read('core-js.cjs')}\n;${read('polyfills.cjs')}\n;void 0`;

/** Nothing can be preloaded from an archive, where this launcher may be. */
function temporary(name, source) {
  const file = path.join(os.tmpdir(), `electron-${process.pid}-${name}`);
  fs.writeFileSync(file, source);
  process.on('exit', () => fs.rmSync(file, { force: true }));
  return file;
}

function polyfillPages() {
  const preload = temporary(
    'pages.js',
    `require('electron').webFrame.executeJavaScript(${JSON.stringify(polyfills())});`,
  );
  app.on('session-created', (session) => session.setPreloads([preload]));
}

/** The app's own Node processes need them too. */
function polyfillForks() {
  const childProcess = require('node:child_process');
  const { fork } = childProcess;
  let preload;
  childProcess.fork = (file, options) => {
    preload ??= temporary('forks.cjs', polyfills());
    return fork(file, Object.assign(options, { execArgv: [...options.execArgv, '-r', preload] }));
  };
}

function findEntry() {
  const target = path.resolve(process.argv.slice(1).find((arg) => !arg.startsWith('-')) ?? '.');
  if (!fs.statSync(target).isDirectory()) return target;
  const manifest = JSON.parse(fs.readFileSync(path.join(target, 'package.json'), 'utf8'));
  app.setName(manifest.productName ?? manifest.name);
  app.setVersion(manifest.version);
  app.setAppPath(target);
  return path.join(target, manifest.main);
}

try {
  polyfillMain();
  polyfillPages();
  polyfillForks();
  Object.defineProperty(process, 'defaultApp', { value: true });
  require(findEntry());
} catch (error) {
  console.error(error);
  process.exit(1);
}
