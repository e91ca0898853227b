// Boards and cards: the Tasks and Today screens, and the board beside a conversation.
export { ConversationBoard } from './conversation-board';
export { TasksScreen } from './tasks-screen';
export { TodayScreen } from './today-screen';
