// The scripted server as a program. Its script is JSON in the first argument, and it writes what it hears to `log`.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { scriptedSession } from './scripted-session.mjs';

const script = JSON.parse(process.argv[2]);
const heard = (message) =>
  script.log && appendFileSync(script.log, `${JSON.stringify({ pid: process.pid, ...message })}\n`);

const receive = scriptedSession(script, {
  heard,
  send(message) {
    if (script.isNoisy) process.stdout.write('\n{"level":"info"}\nnot json\r\nworking... ');
    process.stdout.write(`${JSON.stringify(message)}\r\n`);
  },
  crash() {
    process.stderr.write('Out of cheese\n', () => process.exit(3));
  },
});

if (script.isNoisy) process.stderr.write('A line of the log.\n'.repeat(500_000));
if (script.isStubborn) {
  process.on('SIGTERM', () => {});
  setTimeout(() => process.exit(), 60_000);
}
createInterface({ input: process.stdin }).on('line', (line) => receive(JSON.parse(line)));
