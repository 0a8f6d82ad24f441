export { structuredOutput } from './structured-output';
