// Imported tasks that wait to be promoted or dismissed: the Inbox screen, and its count for the sidebar.
export { InboxCount, InboxScreen } from './inbox-screen';
