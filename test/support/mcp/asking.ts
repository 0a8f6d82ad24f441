/** A form with every kind of field. */
export const BOOKING = {
  message: 'A few details for your booking.',
  requestedSchema: {
    type: 'object',
    properties: {
      email: { type: 'string', format: 'email', title: 'Email', description: 'For the receipt' },
      seats: { type: 'integer', minimum: 1, maximum: 8, default: 2, title: 'Seats' },
      room: {
        type: 'string',
        title: 'Room',
        oneOf: [
          { const: 'in', title: 'Inside' },
          { const: 'out', title: 'Terrace' },
        ],
      },
      extras: {
        type: 'array',
        title: 'Extras',
        maxItems: 2,
        items: { type: 'string', enum: ['Cake', 'Wine', 'Flowers'] },
      },
      remind: { type: 'boolean', title: 'Remind me', default: true },
      day: { type: 'string', format: 'date', title: 'Day' },
    },
    required: ['email', 'room'],
  },
};

export const BOOKED = {
  email: 'a@example.com',
  seats: 2,
  room: 'out',
  extras: ['Cake', 'Flowers'],
  remind: false,
};

/** What a terminal or a chat shows for it, and what is typed to get `BOOKED`. */
export const BOOKING_LINES = [
  ['Fill in 6 fields?', 'y'],
  ['(1/6) Email', 'nobody'],
  ['Enter an email address', 'a@example.com'],
  ['"-" keeps 2', '-'],
  ['2. Terrace', '２'],
  ['Choose at most 2', '1, 3'],
  ['(5/6) Remind me', 'no'],
  ['(6/6) Day', '-'],
  ['Send this to desk?', 'y'],
];

/** The scripted server's script, and the model's call. */
export const ASKING = { tools: [{ name: 'ask' }], question: BOOKING };
export const callAsk = (args: object = {}) => ({ calls: [{ name: 'mcp__desk__ask', args }] });
