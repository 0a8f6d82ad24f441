export type { MemoryStore } from './memory-store';
export type { SideRequests } from './side-requests';
export { memoryView, type MemoryGroup, type MemoryPage, type MemoryRow } from './views';
