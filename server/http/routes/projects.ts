import { listMembers, removeRole, setRole } from '../../team/accounts/accounts.ts';
import { roleIn } from '../../team/accounts/principal.ts';
import type { Handlers } from '../context.ts';

export const projectsRoutes = {
  'GET /projects': async ({ projects, principal }) => ({
    projects: (await projects.list()).flatMap((project) => {
      const role = roleIn(principal, project.name);
      return role ? [{ ...project, role }] : [];
    }),
  }),

  async 'POST /projects'({ projects, body, reply }) {
    await projects.create(body.name, body.source);
    reply.code(201);
    return {};
  },

  async 'PUT /projects/:project'({ projects, project, body }) {
    await projects.change(project, body.source);
    return {};
  },

  async 'DELETE /projects/:project'({ projects, project }) {
    await projects.remove(project);
    return {};
  },

  'GET /projects/:project/members': async ({ store, project }) => ({ members: await listMembers(store.db, project) }),

  async 'PUT /projects/:project/members/:name'({ store, project, params, body }) {
    await setRole(store.db, project, params.name, body.role);
    return {};
  },

  async 'DELETE /projects/:project/members/:name'({ store, project, params }) {
    await removeRole(store.db, project, params.name);
    return {};
  },
} satisfies Partial<Handlers>;
