export { checkedGoal } from './goal-request';
export { isAlarming, readGoals, type GoalState } from './goal-state';
export { goalReport, goalReportSchema, reportOf, testsWarning, type GoalReport } from './report';
export { runCheck, type CheckResult } from './run-check';
export { suggestedCheck } from './suggested-check';
export { checkFilesAmong } from './check-files';
