// Settings for who does the work: named agents, the MCP servers they use, and outside MCP clients.
export { AgentSettings } from './agent-settings';
export { McpSettings } from './mcp-settings';
