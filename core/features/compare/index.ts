export type { Comparisons } from './comparisons';
export { compareRequestSchema, type CompareRequest } from './requests';
export type * from './view-types';
