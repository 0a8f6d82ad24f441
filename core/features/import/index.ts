export { runImport, type Tally } from './run-import';
export { survey, type FoundAgent } from './survey';
export type { ImportProgress } from './views';
