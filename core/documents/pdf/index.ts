export { passages, read } from './read';
