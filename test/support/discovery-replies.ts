const answer = (args: object) => ({ calls: [{ name: 'structured_output', args }] });

export const NOTHING = answer({ plan: null });

export const proposal = (title = 'Fix the list', why = 'It is wrong.') =>
  answer({ plan: { title, why, steps: ['Fix it'] } });

export const summary = (what = 'Fixed it.', checks = 'Read it back.') => answer({ what, checks });

export const write = (file_path: string, content: string) => ({
  name: 'write_file',
  args: { file_path, content },
});

/** What the model says in a run that adds one file. */
export const addsFile = (name: string) => [
  proposal(`Add ${name}`),
  { calls: [write(name, 'new\n')] },
  summary(),
];
