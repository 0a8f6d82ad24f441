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

function polyfillPages() {
  const read = (name) => fs.readFileSync(path.join(__dirname, name), 'utf8');
  const source = `${read('core-js.cjs')}\n;${read('polyfills.cjs')}\n;void 0`;
  const preload = path.join(os.tmpdir(), `electron-polyfills-${process.pid}.js`);
  fs.writeFileSync(preload, `require('electron').webFrame.executeJavaScript(${JSON.stringify(source)});`);
  process.on('exit', () => fs.rmSync(preload, { force: true }));
  app.on('session-created', (session) => session.setPreloads([preload]));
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
  Object.defineProperty(process, 'defaultApp', { value: true });
  require(findEntry());
} catch (error) {
  console.error(error);
  process.exit(1);
}
