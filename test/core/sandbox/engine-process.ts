import { runChild } from '../../../core/workspace/child-process';
import { Sandbox } from '../../../core/sandbox/sandbox';

// Stands in for an engine: prints the status, then runs a script in its folder.
const sandbox = new Sandbox(process.env);
console.log(JSON.stringify(await sandbox.status()));

const [cwd, no] = [process.cwd(), () => false];
const confinement = {
  sessionId: 'one',
  workspace: cwd,
  home: `${cwd}/home`,
  isHidden: no,
  mayBeHidden: no,
  isInstalled: no,
  suspects: { fingerprint: '', in: () => no },
  isControl: no,
  isProtected: no,
  allowsHost: async () => false,
};
const confined = await sandbox.confine(
  confinement,
  { program: 'sh', args: ['-c', process.argv[2]], cwd, env: process.env },
  {},
);
await runChild(confined.program, confined.args, {
  ...confined,
  signal: new AbortController().signal,
  timeoutMs: 20_000,
  onOutput: (text) => console.log(text),
});
await sandbox.close();
