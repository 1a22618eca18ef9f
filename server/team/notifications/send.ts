import { createHmac } from 'node:crypto';
import { LIMITS } from '../../../shared/limits.ts';
import type { Destination } from '../../store/receivers.ts';
import { messageOf } from '../../values/errors.ts';
import type { Notification } from './notification.ts';
import { slackMessage } from './slack.ts';

/** The time is signed too, so that a receiver can refuse a replay. */
function signature(secret: string, body: string): Record<string, string> {
  const time = String(Math.floor(Date.now() / 1000));
  const digest = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
  return { 'playhead-timestamp': time, 'playhead-signature': `sha256=${digest}` };
}

/** Makes one attempt. Gives the reason if it failed, which holds neither the address's path nor the answer's text. */
export async function send(
  { kind, url, secret }: Destination,
  notification: Notification,
): Promise<string | undefined> {
  const body = JSON.stringify(kind === 'slack' ? slackMessage(notification) : notification);
  const signal = AbortSignal.timeout(LIMITS.receiverSeconds * 1000);
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Playhead',
    ...(secret && signature(secret, body)),
  };
  try {
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel();
    if (response.ok) return undefined;
    return `It answered ${response.status}${response.status < 400 ? ', a redirect, which is not followed' : ''}.`;
  } catch (error) {
    if (signal.aborted) return `It did not answer in ${LIMITS.receiverSeconds} s.`;
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    return `It cannot be reached: ${cause.code ?? messageOf(cause)}.`;
  }
}
