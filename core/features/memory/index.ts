export type { MemoryStore } from './memory-store';
export { memoryView, type MemoryGroup, type MemoryPage, type MemoryRow } from './views';
