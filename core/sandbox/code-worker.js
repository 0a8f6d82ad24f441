// The thread that code-sandbox.ts starts. It answers once when it is ready, and then once for each script.
const { compileFunction } = require('node:vm');
const { parentPort, workerData } = require('node:worker_threads');

const { quickjs, memoryBytes, stackBytes, resultLength } = workerData;

const PAGE_BYTES = 65_536;
/** What this build of QuickJS starts with. */
const FIRST_PAGES = 256;
const MAX_ERROR = 600;

const library = { exports: {} };
compileFunction(quickjs, ['module', 'exports', 'require'])(library, library.exports, require);
const variant = library.exports.default;

/** Nothing is freed, because the interpreter goes with all of its memory. It is given no function of ours. */
async function evaluate({ code, parameters, caller, input }) {
  // The code starts on the first line and the caller is a script apart, so that an error's line is the author's.
  const call = `(0, eval)(${JSON.stringify(`(${caller})`)})`;
  const source = `${call}((${parameters}) => {${code}\n}, JSON.parse(${JSON.stringify(input)}))`;

  const [load, Ffi] = await Promise.all([variant.importModuleLoader(), variant.importFFI()]);
  const wasmMemory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: memoryBytes / PAGE_BYTES });
  const wasm = await load({ wasmMemory, print() {}, printErr() {} });
  const ffi = new Ffi(wasm);

  const runtime = ffi.QTS_NewRuntime();
  ffi.QTS_RuntimeSetMaxStackSize(runtime, stackBytes);
  const context = ffi.QTS_NewContext(runtime, 0);

  const length = wasm.lengthBytesUTF8(source);
  const text = wasm['_malloc'](length + 1);
  if (!text) return { isTooLarge: true };
  wasm.stringToUTF8(source, text, length + 1);

  const result = ffi.QTS_Eval(context, text, length, 'code', 0, 0);
  const error = ffi.QTS_ResolveException(context, result);
  if (error) return { error: describe(wasm.UTF8ToString(ffi.QTS_Dump(context, error))).slice(0, MAX_ERROR) };

  const json = wasm.UTF8ToString(ffi.QTS_GetString(context, result));
  return json.length > resultLength ? { isTooLarge: true } : { json };
}

function describe(dumped) {
  // With no memory left, not even an error can be made.
  if (dumped === '' || dumped === 'null') return 'out of memory';

  try {
    const { name, message, stack } = JSON.parse(dumped);
    const line = /code:(\d+)/.exec(stack)?.[1];
    return message === undefined ? dumped : `${name}: ${message}${line ? ` (line ${line})` : ''}`;
  } catch {
    return dumped;
  }
}

function answer(message) {
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread has no origin
  parentPort.postMessage(message);
}

parentPort.on('message', (script) =>
  evaluate(script).then(answer, (error) => answer({ error: String(error) })),
);
answer({});
