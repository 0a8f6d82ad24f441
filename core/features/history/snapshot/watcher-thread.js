// Runs on a thread of its own, and so has an inotify queue of its own, all of whose events it can count.
const { watch } = require('node:fs');
const { parentPort, workerData } = require('node:worker_threads');

const watchers = new Map();
let changed = new Set();
let isInDoubt = false;
let burst = 0;

// The kernel drops events once its queue is full, and Node does not pass that on. But Node empties the
// queue in one turn of its loop, so an overflow always comes with a turn that has very many events.
function countEvent() {
  if (burst++ === 0) setImmediate(() => (burst = 0));
  isInDoubt ||= burst > workerData.maxBurst || changed.size > workerData.maxChanged;
}

function stop(folder) {
  watchers.get(folder)?.close();
  if (watchers.delete(folder)) countEvent();
}

function start(folder) {
  try {
    const watcher = watch(folder, (_, name) => {
      countEvent();
      if (!isInDoubt) changed.add(name ? `${folder}/${name}` : folder);
    });
    watcher.on('error', () => (isInDoubt = true));
    stop(folder);
    watchers.set(folder, watcher);
    return watchers.size <= workerData.maxFolders;
  } catch (error) {
    // A folder that has gone or is closed to us shows in its parent's events.
    return ['ENOENT', 'ENOTDIR', 'EACCES'].includes(error.code);
  }
}

function report() {
  parentPort.postMessage(isInDoubt ? null : [...changed]);
  changed = new Set();
  isInDoubt = false;
}

parentPort.on('message', ([request, folder]) => {
  if (request === 'start') parentPort.postMessage(start(folder));
  else if (request === 'stop') stop(folder);
  // An event is queued by the system call that causes it, so one more whole turn of the loop reads them all.
  else setImmediate(() => setImmediate(report));
});
