interface Login {
  login?: string;
  password?: string;
}

/** A word, which may be in quotes, or a comment. A macro reaches to the next empty line. */
const WORD = /#.*|macdef\s[^]*?(?:\n\r?\n|$)|"((?:[^"\\]|\\.)*)"|(\S+)/y;
/** After a keyword, `#` starts no comment. */
const VALUE = /"((?:[^"\\]|\\.)*)"|(\S+)/y;

/** The entry of a `.netrc` file for this host, or else its default one. */
export function netrcLogin(text: string, hostname: string): Login | undefined {
  let offset = 0;
  const next = (form: RegExp): string => {
    while (/\s/.test(text.charAt(offset))) offset++;
    form.lastIndex = offset;
    const [found = '', quoted, bare] = form.exec(text) ?? [];
    offset += found.length;
    return (quoted ?? bare ?? '').replace(/\\(.)/g, '$1');
  };
  const entries = new Map<string, Login>();
  let entry: Login = {};
  while (offset < text.length) {
    const keyword = next(WORD);
    if (keyword === 'machine' || keyword === 'default') {
      entry = {};
      entries.set(keyword === 'machine' ? next(VALUE) : keyword, entry);
    } else if (keyword === 'login' || keyword === 'user') entry.login = next(VALUE);
    else if (keyword === 'password') entry.password = next(VALUE);
    else if (keyword === 'account') next(VALUE);
  }
  return entries.get(hostname) ?? entries.get('default');
}
