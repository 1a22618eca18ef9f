import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import pLimit from 'p-limit';
import { LIMITS } from '../../../shared/limits.ts';
import type { Queries } from '../../store/database.ts';
import { Refusal } from '../../store/refusal.ts';
import type { Store } from '../../store/store.ts';

/** scrypt's N, r and p: 32 MB a hash. A stored hash names its own, so these can be raised. */
const STRENGTH = '32768,8,3';
const FORGOTTEN_MS = 86_400_000;

/** Hashing takes threads that reading files needs too. */
const inTurn = pLimit(2);

function derive(password: string, salt: string, strength: string): Promise<Buffer> {
  const [N, r, p] = strength.split(',').map(Number);
  return inTurn(
    () =>
      new Promise<Buffer>((resolve, reject) =>
        scrypt(password.normalize('NFKC'), salt, 32, { N, r, p, maxmem: 2 ** 28 }, (error, key) =>
          error ? reject(error) : resolve(key),
        ),
      ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return `scrypt$${STRENGTH}$${salt}$${(await derive(password, salt, STRENGTH)).toString('hex')}`;
}

/** Takes as long without a hash as with one. */
async function matches(password: string, hash = ''): Promise<boolean> {
  const [, strength = STRENGTH, salt = '', key] = hash.split('$');
  const derived = await derive(password, salt, strength);
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'hex'));
}

/** Counts an attempt before it is judged, so that many at once, or on several servers, gain nothing. */
async function countAttempt(transaction: Queries, name: string): Promise<void> {
  const now = Date.now();
  const { attempts, at } = await transaction
    .insertInto('password_attempts')
    .values({ name, attempts: 0, at: now })
    // Changes nothing, but locks the row.
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ name }))
    .returningAll()
    .executeTakeFirstOrThrow();
  const surplus = attempts - LIMITS.wrongPasswords;
  const wait = Math.ceil((at - now) / 1000 + Math.min(2 ** (surplus + 1), LIMITS.passwordWaitSeconds));
  if (surplus >= 0 && wait > 0) {
    throw new Refusal('too-fast', `There were too many wrong passwords for this name. Try again in ${wait} s.`);
  }
  await transaction
    .updateTable('password_attempts')
    .set({ attempts: attempts + 1, at: now })
    .where('name', '=', name)
    .execute();
}

/** A name without an account is treated, and slowed, exactly like a wrong password. */
export async function checkPassword(store: Store, name: string, password: string): Promise<boolean> {
  const { db } = store;
  if (inTurn.pendingCount >= LIMITS.waitingSignIns) {
    throw new Refusal('too-fast', `${LIMITS.waitingSignIns} sign-ins are waiting already. Try again in a moment.`);
  }
  const tried = store.fingerprint(name);
  await db
    .deleteFrom('password_attempts')
    .where('at', '<', Date.now() - FORGOTTEN_MS)
    .execute();
  await db.transaction().execute((transaction) => countAttempt(transaction, tried));
  const account = await db.selectFrom('accounts').select('password_hash').where('name', '=', name).executeTakeFirst();
  if (!(await matches(password, account?.password_hash))) return false;
  await db.deleteFrom('password_attempts').where('name', '=', tried).execute();
  return true;
}
