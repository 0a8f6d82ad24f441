import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { pictureOf, svgPicture, type Picture } from './svg';

const MAX_MERMAID_LENGTH = 20_000;
const DRAW_TIMEOUT_MS = 10_000;
const THREAD_MEGABYTES = 256;

/** The thread holds tens of megabytes, so it does not stay for long. */
const IDLE_MS = 30_000;

interface Drawn {
  svg?: string;
  width: number;
  height: number;
}

let thread: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** A picture for an `<img>`, in which a browser runs and loads nothing. A source that is wrong or too much has none. */
export async function drawDiagram(
  kind: 'mermaid' | 'svg',
  source: string,
  isDark: boolean,
): Promise<Picture | undefined> {
  if (kind === 'svg') return svgPicture(source, isDark);
  if (source.length > MAX_MERMAID_LENGTH) return undefined;

  const drawing = queue.then(() => drawMermaid(source, isDark));
  queue = drawing;
  const drawn = await drawing;
  return drawn?.svg ? pictureOf(drawn.svg, drawn.width, drawn.height) : undefined;
}

/** A layout can take seconds, so it runs in a thread that can be ended. */
async function drawMermaid(source: string, isDark: boolean): Promise<Drawn | undefined> {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), DRAW_TIMEOUT_MS);
  clearTimeout(idle);

  try {
    thread ??= await startThread();
    thread.postMessage({ source, isDark });
    const [drawn] = (await once(thread, 'message', { signal: patience.signal })) as [Drawn];
    return drawn;
  } catch {
    endThread();
    return undefined;
  } finally {
    clearTimeout(timer);
    idle = setTimeout(endThread, IDLE_MS).unref();
  }
}

/** Both go to the thread as text, because an old Electron cannot start one from a file in the packed app. */
async function startThread(): Promise<Worker> {
  const [program, mermaid] = await Promise.all([
    import('./mermaid-thread.js?raw'),
    import('mermaid/dist/mermaid.min.js?raw'),
  ]);
  const worker = new Worker(program.default, {
    eval: true,
    env: {},
    execArgv: [],
    workerData: mermaid.default,
    resourceLimits: { maxOldGenerationSizeMb: THREAD_MEGABYTES },
  });

  // An error reaches whoever waits for an answer. One that comes as it is ended must not end the process.
  worker.on('error', () => {}).unref();
  return worker;
}

function endThread(): void {
  void thread?.terminate();
  thread = undefined;
}
