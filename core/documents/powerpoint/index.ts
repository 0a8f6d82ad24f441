export { edit } from './edit/edit-text';
export { make } from './make/make-deck';
export { passages, read } from './read';
