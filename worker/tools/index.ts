import { endSession } from './end-session';
import { getProjectContext } from './get-project-context';
import { graph } from './graph';
import { read } from './read';
import { review } from './review';
import { saveContext } from './save-context';
import { search } from './search';
import { switchProject } from './switch-project';
import type { Tool } from './tool';

export const TOOLS: Tool[] = [
  getProjectContext,
  search,
  read,
  graph,
  review,
  saveContext,
  endSession,
  switchProject,
];
