// Loaded with `node --require`. It kills the process, as `kill -9` would, just before or after its Nth change to
// the disk, where N is KILL_AT. With KILL_UNDER, only the changes to paths under that folder count. With
// KILL_AFTER, it counts only the events of that type that have been written to a session's log.
const fs = require('node:fs');

const { KILL_AT, KILL_UNDER, KILL_AFTER } = process.env;
delete process.env.NODE_OPTIONS;
let left = Number(KILL_AT);

function countDown() {
  if (--left === 0) process.kill(process.pid, 'SIGKILL');
}

function count([path]) {
  if (!KILL_AFTER && (!KILL_UNDER || String(path).startsWith(KILL_UNDER))) countDown();
}

for (const name of [
  'rename',
  'unlink',
  'rm',
  'rmdir',
  'mkdir',
  'symlink',
  'chmod',
  'copyFile',
  'appendFile',
]) {
  const real = fs.promises[name];
  fs.promises[name] = async (...args) => {
    count(args);
    return real(...args).finally(() => count(args));
  };
}

const { writeSync } = fs;
fs.writeSync = (...args) => {
  count(args);
  const written = writeSync(...args);
  if (
    KILL_AFTER &&
    /^\{"seq":\d+,"time":\d+,"type":"(.*?)"/.exec(Buffer.from(args[1]).toString())?.[1] === KILL_AFTER
  )
    countDown();
  return written;
};
