import { MATCHED } from '../../values/matched-words.ts';

/** What curl or Python says, and the words for it that playbooks look for. */
const CAUSES: readonly [RegExp, string][] = [
  [/Connection refused/, MATCHED.requestFailed('[Errno 111] Connection refused')],
  [/No route to host/, MATCHED.requestFailed('[Errno 113] No route to host')],
  [/Network is unreachable/, MATCHED.requestFailed('[Errno 101] Network is unreachable')],
  [/^curl: \([56]\)/m, MATCHED.requestFailed('[Errno -2] Name or service not known')],
  [/^curl: \(28\) Operation too slow|^(The read operation )?timed out$/m, MATCHED.connectionFailed('timed out')],
  [/^curl: \(28\)/m, MATCHED.requestFailed('timed out')],
  [/Connection reset by peer/, MATCHED.connectionFailed('[Errno 104] Connection reset by peer')],
  [/^curl: \(52\)|^Remote end closed/m, MATCHED.connectionFailed('Remote end closed connection without response')],
];

/** The message for a request that got no answer, from what the host's client has said. */
export function whyNoAnswer(complaint: string): string {
  const known = CAUSES.find(([said]) => said.test(complaint))?.[1];
  const certificate = /^curl: \((?:51|60)\) (?:SSL certificate problem: )?(.*)/m.exec(complaint)?.[1];
  const cause = certificate
    ? `[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: ${certificate}`
    : complaint.replace(/^<urlopen error (.*)>$/s, '$1');
  return known ?? MATCHED.requestFailed(cause);
}
