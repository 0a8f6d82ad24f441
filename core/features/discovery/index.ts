export type { Conflict } from './apply';
export { WAIT_REASONS } from './budget';
export type { ProjectCard } from './desk';
export { CLASHES } from './merge-entry';
export { type Report, choicesSchema, reportSchema } from './records';
