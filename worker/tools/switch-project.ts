import * as z from 'zod';
import { ProjectName } from '../core/names';
import { defineTool } from './tool';

export const switchProject = defineTool({
  name: 'switch_project',
  description: 'Use another project for the rest of this session.',
  input: z.object({ project: ProjectName }),
  readOnly: false,
  needs: 'read',
  readsCode: false,
  run: ({ project }, { session }) => session.switchTo(project),
  render: ({ project, isNew }) =>
    `Switched to project ${project}.${isNew ? ' It is new: `sheaf project list` shows the others.' : ''}`,
});
