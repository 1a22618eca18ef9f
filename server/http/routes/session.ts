import type { Session } from '../../../shared/api.ts';
import type { Principal } from '../access.ts';
import type { Handlers } from '../context.ts';
import { identify, setSessionCookie } from '../sign-in.ts';

function describe({ name, role }: Principal): Session {
  return { name, role, version: process.env.PLAYHEAD_VERSION ?? 'unbuilt' };
}

export const sessionRoutes = {
  'GET /session': async ({ principal }) => describe(principal),

  async 'POST /session'({ authenticator, body, reply }) {
    const principal = await identify(authenticator, {}, body.token.trim());
    await setSessionCookie(authenticator, reply, principal);
    return describe(principal);
  },

  async 'DELETE /session'({ authenticator, reply }) {
    reply.clearCookie(authenticator.cookieName, { path: '/' });
    return {};
  },
} satisfies Partial<Handlers>;
