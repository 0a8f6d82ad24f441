export { Remotes } from './remotes';
