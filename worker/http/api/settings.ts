import { resolveScope } from '../../access/scope';
import { SettingsChange } from '../../core/project-settings';
import { projectObject } from '../../project/object';
import { changeSettings } from '../../service/settings';
import { spaceObject } from '../../space/object';
import { defineRoute, type Route } from './route';

export const settingsRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/projects/:project/settings',
    summary: "Show a project's settings.",
    returns: SettingsChange.required(),
    async handle({ env, req, var: { caller } }) {
      const { space, project } = await resolveScope(env, caller, { project: req.param('project') });
      return projectObject(env, space, project).settings();
    },
  }),
  defineRoute({
    method: 'PATCH',
    path: '/projects/:project/settings',
    summary: "Change some of a project's settings, and show them all.",
    needs: 'admin',
    body: SettingsChange,
    returns: SettingsChange.required(),
    async handle({ env, req, var: { caller } }, change) {
      const { space, project } = await resolveScope(env, caller, { project: req.param('project') });
      await spaceObject(env, space).addProject(project);
      return changeSettings({ env, space, project }, change);
    },
  }),
];
