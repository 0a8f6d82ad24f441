export { MemoryStore } from './memory-store';
export { memory } from './memory';
export { Reviewer } from './reviewer';
export { SideRequests } from './side-requests';
export {
  type MemoryGroup,
  type MemoryPage,
  type MemoryRow,
  awayView,
  memoryCommands,
  memoryView,
} from './views';
