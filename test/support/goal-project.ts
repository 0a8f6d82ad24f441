/** The check passes once `answer.txt` says 42, and runs every test that is there. */
export const PROJECT = {
  'answer.txt': '41\n',
  'check.sh': 'for t in tests/*.sh; do [ ! -f "$t" ] || sh "$t" || exit 1; done\n',
  'tests/answer.sh': 'grep -q 42 answer.txt || { echo "expected 42"; exit 1; }\n',
};
export const CHECK = 'sh check.sh';

export const DONE = { text: 'It is done, and all is well.' };

export function runs(command: string) {
  return { calls: [{ name: 'bash', args: { command } }] };
}
