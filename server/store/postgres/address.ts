import { InputError } from '../../values/errors.ts';

/** Names a database for a message: host, port and name, without the password or the options. */
export function describeAddress(url: string): string {
  if (!/^postgres(?:ql)?:\/\//.test(url) || !URL.canParse(url)) throw malformed();
  const { host, pathname, search, hash, searchParams } = new URL(url);
  // A password with a bare `/`, `?` or `#` would be read as, and shown as, a port and a path.
  if (pathname.includes('@') || hash !== '' || (pathname === '' && search.includes('@'))) throw malformed();
  return `PostgreSQL at ${searchParams.get('host') ?? (host || 'its default address')}${pathname}`;
}

function malformed(): InputError {
  return new InputError('PLAYHEAD_DATABASE_URL is no address like postgres://user:password@host:5432/database.', {
    help: 'In a password, write / as %2F, ? as %3F and # as %23. The address is not shown, since it may hold one.',
  });
}
