export { sessionSearch } from './session-search';
