export { Compactor, type CompactionCause, type CompactionObserver } from './compactor';
