import type { Role, Session } from '../../../shared/api.ts';
import { ROLES } from '../../../shared/team-api.ts';
import { Refusal } from '../../store/refusal.ts';
import type { Store } from '../../store/store.ts';
import { findPrincipal } from '../../team/accounts/accounts.ts';
import { checkPassword } from '../../team/accounts/passwords.ts';
import { OWNER, type Principal } from '../../team/accounts/principal.ts';
import { endSession } from '../../team/accounts/tokens.ts';
import { recordAction } from '../../team/audit.ts';
import type { Projects } from '../../team/projects.ts';
import type { Handlers } from '../context.ts';
import { type Authenticator, identify, setSessionCookie } from '../sign-in.ts';

async function describe(principal: Principal, projects: Projects): Promise<Session> {
  const { name, admin } = principal;
  const held = admin
    ? (await projects.list()).map((project): [string, Role] => [project.name, 'admin'])
    : principal.roles;
  const roles = Object.fromEntries(held);
  const role = ROLES.findLast((candidate) => Object.values(roles).includes(candidate));
  return { name, role, roles, admin, account: principal !== OWNER, version: process.env.PLAYHEAD_VERSION ?? 'unbuilt' };
}

async function byToken(authenticator: Authenticator, token: string): Promise<Principal> {
  const principal = await identify(authenticator, {}, token.trim());
  if (principal === OWNER) return principal;
  // The sign-in would outlast the token's revocation.
  throw new Refusal('forbidden', 'An API token does not sign a browser in.', { help: 'Use your name and password.' });
}

async function byPassword(store: Store, typedName: string, password: string): Promise<Principal> {
  const name = typedName.trim().toLowerCase();
  const principal = (await checkPassword(store, name, password)) && (await findPrincipal(store.db, name));
  if (principal) return principal;
  throw new Refusal('unknown-caller', 'The name or the password is wrong.');
}

export const sessionRoutes = {
  'GET /session': ({ principal, projects }) => describe(principal, projects),

  async 'POST /session'({ publicUrl, store, authenticator, projects, body, reply }) {
    const principal = await ('token' in body
      ? byToken(authenticator, body.token)
      : byPassword(store, body.name, body.password));
    await setSessionCookie({ authenticator, publicUrl }, reply, principal);
    await recordAction(store.db, { by: principal.name, action: 'signed in' });
    return describe(principal, projects);
  },

  async 'DELETE /session'({ store, authenticator, reply }) {
    await endSession(store.db, reply.request.cookies[authenticator.cookieName] ?? '');
    reply.clearCookie(authenticator.cookieName, { path: '/' });
    return {};
  },
} satisfies Partial<Handlers>;
