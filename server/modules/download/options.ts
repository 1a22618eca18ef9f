/** The options that `get_url` and `uri` share. */
export const HTTP_OPTIONS = {
  url: { type: 'str', required: true },
  url_password: { type: 'str', aliases: ['password'], secret: true },
  force_basic_auth: { type: 'bool', default: false },
  headers: { type: 'dict' },
  unredirected_headers: { type: 'strings', default: [] },
  http_agent: { type: 'str', default: 'ansible-httpget' },
  validate_certs: { type: 'bool', default: true },
  client_cert: { type: 'path' },
  client_key: { type: 'path' },
  use_proxy: { type: 'bool', default: true },
  use_netrc: { type: 'bool', default: true },
  decompress: { type: 'bool', default: true },
  force: { type: 'bool', default: false },
} as const;

export const BRIDGED_HTTP_OPTIONS = ['ciphers', 'use_gssapi'];
