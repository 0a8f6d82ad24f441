// The thread that diagrams.ts starts. Mermaid runs in a context of its own, with no files, network or `eval`.
const { createContext, runInContext } = require('node:vm');
const { parentPort, workerData } = require('node:worker_threads');

const MAX_SVG_LENGTH = 2_000_000;

const context = createContext(
  { TextEncoder, TextDecoder, URL, structuredClone, atob, btoa },
  { codeGeneration: { strings: false, wasm: false } },
);
runInContext(workerData, context);

// Mermaid takes only objects of its own context as settings.
const draw = runInContext(
  '(source, config) => mermaid.render("diagram", source, { config: JSON.parse(config) })',
  context,
);

parentPort.on('message', ({ source, isDark }) => {
  const config = {
    theme: isDark ? 'dark' : 'default',
    themeVariables: { fontSize: '14px' },
    securityLevel: 'strict',
    htmlLabels: false,
    output: { cssVariables: false },
    limits: { maxOutputLength: MAX_SVG_LENGTH },
  };

  draw(source, JSON.stringify(config)).then(
    ({ svg, width, height }) => parentPort.postMessage({ svg, width, height }),
    () => parentPort.postMessage({}),
  );
});
