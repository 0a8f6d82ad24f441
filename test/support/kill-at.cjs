// Loaded with `node --require`. It kills the process, as `kill -9` would, just before or after its Nth change to
// the disk, where N is KILL_AT. With KILL_UNDER, only the changes to paths under that folder count.
const fs = require('node:fs');

const { KILL_AT, KILL_UNDER } = process.env;
delete process.env.NODE_OPTIONS;
let left = Number(KILL_AT);

function count([path]) {
  if (KILL_UNDER && !String(path).startsWith(KILL_UNDER)) return;
  if (--left === 0) process.kill(process.pid, 'SIGKILL');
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
  return writeSync(...args);
};
