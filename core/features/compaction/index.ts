export { Compactor } from './compactor';
