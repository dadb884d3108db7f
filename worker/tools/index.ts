import { edit } from './edit';
import { endSession } from './end-session';
import { getProjectContext } from './get-project-context';
import { graph } from './graph';
import { map } from './map';
import { read } from './read';
import { review } from './review';
import { saveContext } from './save-context';
import { search } from './search';
import { stats } from './stats';
import { switchProject } from './switch-project';
import type { Tool } from './tool';

const DEFINED = [
  getProjectContext,
  search,
  read,
  graph,
  review,
  edit,
  map,
  saveContext,
  endSession,
  switchProject,
  stats,
];

export const TOOLS: Tool[] = DEFINED;

/** Each tool with its own name, arguments and result. The library's methods are typed from it. */
export type DefinedTool = (typeof DEFINED)[number];
