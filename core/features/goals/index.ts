export { checkedGoal } from './goal-request';
export { readGoals } from './goal-state';
export { goalReport, goalReportSchema, isGoalMet, reportOf, testsWarning, type GoalReport } from './report';
export { runCheck } from './run-check';
export { setGoal } from './set-goal';
export { suggestedCheck } from './suggested-check';
export { checkFilesAmong } from './check-files';
