export { ActivityScreen } from './activity-screen';
export { GoalHistory } from './goal-history';
export { useUndoShortcuts } from './use-undo-shortcuts';
