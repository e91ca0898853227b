// What waits for the person's decision: the inbox, its count, and the same inside a conversation.
export { ApprovalsCount, ApprovalsScreen } from './approvals-screen';
export { Permissions } from './permissions';
export { ThreadApprovals } from './thread-approvals';
