// Holds one pseudo-terminal, in a process of its own. node-pty leaves its descriptor open across `exec`, so in the engine's
// process every later child, a sandboxed command too, would inherit it and could type into the user's shell.
// Orders come as messages, the first of which starts the shell. What the shell prints goes to stdout.
const { execFileSync } = require('node:child_process');
const { readdirSync, readFileSync, writeSync } = require('node:fs');

const RETRY_MS = 10;
const LOOK_MS = 200;

/** How long programs get to save their work after the hang-up. */
const GRACE_MS = 500;

const isWindows = process.platform === 'win32';
let pty;
let isOpen = true;
let unwritten = Buffer.alloc(0);
let leaving;

function start({ library, program, args, ...options }) {
  pty = require(library).spawn(program, args, options);
  pty.on('close', () => (isOpen = false));
  pty.onData((text) => process.stdout.write(text) || pty.pause());
  pty.onExit(({ exitCode, signal }) => leave(signal ? 128 + signal : exitCode));
  process.stdout.on('drain', () => pty.resume());

  let foreground;
  setInterval(() => {
    if (isOpen && !isWindows && foreground !== pty.process) tell({ foreground: (foreground = pty.process) });
  }, LOOK_MS);
  tell({ isStarted: true });
}

function tell(message) {
  process.send(message, () => {});
}

// node-pty's own write blocks while the program does not read, and then nothing would read what the program prints.
function write(text) {
  if (isWindows) return pty.write(text);

  const isWaiting = unwritten.length > 0;
  // Ctrl+C also gives up a paste that is stuck.
  unwritten = Buffer.concat([unwritten.subarray(0, text === '\x03' ? 0 : undefined), Buffer.from(text)]);
  if (!isWaiting) flush();
}

function flush() {
  try {
    if (isOpen) unwritten = unwritten.subarray(writeSync(pty.fd, unwritten));
  } catch (error) {
    if (error.code !== 'EAGAIN') unwritten = Buffer.alloc(0);
  }
  if (isOpen && unwritten.length > 0) setTimeout(flush, RETRY_MS);
}

/** The shell and its jobs. A program that has left the terminal, as tmux or an editor with a window does, is not one. */
function members() {
  if (process.platform !== 'linux') {
    const listed = attempt(() =>
      execFileSync('/bin/ps', ['-o', 'pid=', '-t', pty.ptsName], { stdio: 'pipe' }),
    );
    return (String(listed ?? '').match(/\d+/g) ?? []).map(Number);
  }
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      const stat = (pid && attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'))) || '';
      const [state, , , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      return Number(session) === pty.pid && state !== 'Z';
    });
}

/** A process may end at any point. */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

async function endMembers() {
  if (isWindows) return attempt(() => pty.kill());

  // After the hang-up, only Linux can still tell whose a process is.
  const first = members();
  const left = () =>
    process.platform === 'linux' ? members() : first.filter((pid) => attempt(() => process.kill(pid, 0)));
  for (const pid of first) attempt(() => process.kill(pid, 'SIGHUP'));

  const deadline = Date.now() + GRACE_MS;
  while (left().length > 0 && Date.now() < deadline) await new Promise((done) => setTimeout(done, RETRY_MS));
  for (const pid of left()) attempt(() => process.kill(pid, 'SIGKILL'));
}

function leave(code) {
  leaving ??= (pty ? endMembers() : Promise.resolve()).finally(() =>
    process.stdout.write('', () => process.exit(code)),
  );
}

process.on('message', ({ launch, input, size, isEnding }) => {
  if (launch) start(launch);
  if (input && isOpen) write(input);
  if (size && isOpen) attempt(() => pty.resize(size.cols, size.rows));
  if (isEnding) leave(0);
});

// The system closes the channel when the engine dies, also after `kill -9`.
for (const event of ['disconnect', 'SIGTERM', 'SIGHUP', 'SIGINT']) process.on(event, () => leave(0));
process.stdout.on('error', () => leave(0));
