import { quote } from '../../transport/sh.ts';

/** Shell code with which the host prints what is at a URL. The URL, which may hold a password, is on no command line of curl's. */
export function printUrl(url: string, validateCerts: boolean): string {
  const config = quote(`url = ${JSON.stringify(url)}`);
  return `if command -v curl >/dev/null; then printf '%s\\n' ${config} | curl -q -fsSLg --connect-timeout 30 ${validateCerts ? '' : '-k '}-K -
elif command -v wget >/dev/null; then wget -q -T 30 ${validateCerts ? '' : '--no-check-certificate '}-O - -- ${quote(url)}
else echo 'the host has neither curl nor wget' >&2; false; fi`;
}
