import { AgentSettings, McpSettings } from '@/features/agents';
import { Permissions } from '@/features/approvals';
import { AutomationSettings } from '@/features/automation';
import { DataSettings } from '@/features/data';
import { MemorySettings } from '@/features/memory';
import { ModelSettings } from '@/features/model';
import { GeneralSettings, SettingsLayout, type SettingsSection } from '@/features/settings';
import { SourceSettings } from '@/features/sources';
import { t } from './strings';

/** Every section of Settings, in tab order. A section's id is the end of its route. */
export const sections: [SettingsSection, ...SettingsSection[]] = [
  { id: 'general', label: () => t('general'), Component: GeneralSettings },
  { id: 'model', label: () => t('model'), Component: ModelSettings },
  { id: 'agents', label: () => t('agents'), Component: AgentsAndPermissions },
  { id: 'mcp', label: () => 'MCP', Component: McpSettings },
  { id: 'sources', label: () => t('sources'), Component: SourceSettings },
  { id: 'automation', label: () => t('automation'), Component: AutomationSettings },
  { id: 'memory', label: () => t('memory'), Component: MemorySettings },
  { id: 'data', label: () => t('data'), Component: DataSettings },
];

function AgentsAndPermissions() {
  return (
    <>
      <AgentSettings />
      <Permissions />
    </>
  );
}

export function SettingsScreen() {
  return <SettingsLayout sections={sections} />;
}
