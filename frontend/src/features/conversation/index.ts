export { ConversationList } from './conversation-list';
export { ConversationScreen } from './conversation-screen';
