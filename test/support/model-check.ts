/** How a sound model answers the three requests of a model check. */
export const SOUND_MODEL = [
  {
    reasoning: 'I need the code.',
    calls: [{ name: 'get_code', args: { door: 'front' } }],
    usage: { input: 5000 },
  },
  ({ results }) => ({ text: `The code is ${results[0]}. 1 2 3`, usage: { input: 200, cacheRead: 4900 } }),
  { text: 'Green, yellow and blue.' },
];
