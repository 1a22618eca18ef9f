import { Refusal } from '../../store/refusal.ts';
import {
  changeAccount,
  changePassword,
  createAccount,
  deleteAccount,
  listAccounts,
} from '../../team/accounts/accounts.ts';
import { checkPassword } from '../../team/accounts/passwords.ts';
import { type Principal, projectsOf } from '../../team/accounts/principal.ts';
import { createToken, listTokens, revokeToken } from '../../team/accounts/tokens.ts';
import { listActions } from '../../team/audit.ts';
import type { Handlers } from '../context.ts';

/** A token that could make tokens, or set the password, could not be revoked. Gives the sign-in's digest. */
function signInOf({ proof }: Principal): string {
  if (proof?.kind === 'session') return proof.digest;
  throw new Refusal('conflict', 'This takes an account that has signed in with its password, not a token.');
}

export const accountRoutes = {
  async 'PUT /session/password'({ store, principal, body }) {
    const digest = signInOf(principal);
    if (!(await checkPassword(store, principal.name, body.current))) {
      throw new Refusal('invalid', 'The current password is wrong.');
    }
    await changePassword(store.db, principal.name, body.password, digest);
    return {};
  },

  'GET /tokens': async ({ store, principal }) => ({ tokens: await listTokens(store.db, principal.name) }),

  async 'POST /tokens'({ store, principal, body, reply }) {
    signInOf(principal);
    reply.code(201);
    return createToken(store.db, principal.name, body);
  },

  async 'DELETE /tokens/:token'({ store, principal, params }) {
    await revokeToken(store.db, principal.name, params.token);
    return {};
  },

  'GET /accounts': async ({ store }) => ({ accounts: await listAccounts(store.db) }),

  async 'POST /accounts'({ store, body, reply }) {
    await createAccount(store.db, body.name, body.password, body.admin ?? false);
    reply.code(201);
    return {};
  },

  async 'PATCH /accounts/:name'({ store, params, body }) {
    await changeAccount(store.db, params.name, body);
    return {};
  },

  async 'DELETE /accounts/:name'({ store, params }) {
    await deleteAccount(store.db, params.name);
    return {};
  },

  'GET /audit': ({ store, query, principal }) => listActions(store.db, query, projectsOf(principal, 'admin')),
} satisfies Partial<Handlers>;
