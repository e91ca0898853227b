// Boards and cards: the Tasks and Today screens, the board beside a conversation, and a card's panel.
export { StandaloneCard } from './card-panel';
export { ConversationBoard } from './conversation-board';
export { TasksScreen } from './tasks-screen';
export { TodayScreen } from './today-screen';
