import type { SessionScope } from '../access/scope';
import type { AskCodebase } from '../codebase/ask';
import type { ProjectContext } from '../context';
import type { Stats } from '../ledger/stats';
import type { ProjectMemory } from '../memory';
import type { SessionControls } from '../session/controls';

/** All that a tool can reach. */
export interface ToolContext {
  scope: SessionScope;
  codebase: AskCodebase;
  memory: ProjectMemory;
  task: ProjectContext;
  session: SessionControls;
  /** Lines that will stand before the answer, and count against its budget. */
  notices: Set<string>;
  stats(extent: 'session' | 'project'): Promise<Stats>;
}
