import { createPrivateKey } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import ssh2, {
  type AnyAuthMethod,
  type IdentityCallback,
  type ParsedKey,
  type SignCallback,
  type SigningRequestOptions,
} from 'ssh2';
import { InputError, messageOf } from '../../values/errors.ts';
import { expandHome } from './config-file.ts';
import { KeyAlgorithms } from './key-algorithms.ts';
import { NeedsSystemSsh, type Route } from './route.ts';
import type { SshSettings } from './settings.ts';

const USUAL_FILES = ['rsa', 'ecdsa', 'ecdsa_sk', 'ed25519', 'ed25519_sk', 'dsa'].map((type) => `~/.ssh/id_${type}`);

export type Credentials = Pick<SshSettings, 'password' | 'keyText' | 'passphrase' | 'keyAlgorithms'>;

export interface SignIn {
  methods: AnyAuthMethod[];
  /** What was left out and why, for the message when all else is refused. */
  notes: string[];
}

/** An agent that offers the configured keys first, or only those: a server allows few attempts. */
class OrderedAgent extends ssh2.OpenSSHAgent {
  constructor(
    socket: string,
    private readonly preferred: readonly ParsedKey[],
    private readonly only: boolean,
    private readonly algorithms: KeyAlgorithms,
  ) {
    super(socket);
  }

  override getIdentities(done: IdentityCallback<ParsedKey>): void {
    super.getIdentities((error, found) => {
      const keys = error ? [] : ((found ?? []) as ParsedKey[]).filter((key) => this.algorithms.admits(key));
      const first = keys.filter((key) => this.preferred.some((each) => each.getPublicSSH().equals(key.getPublicSSH())));
      done(null, this.only ? first : [...new Set([...first, ...keys])]);
    });
  }

  override sign(
    key: ParsedKey,
    data: Buffer,
    options?: SigningRequestOptions | SignCallback,
    done?: SignCallback,
  ): boolean {
    const refusal = typeof options === 'object' && this.algorithms.refusal(options.hash);
    if (!refusal) return super.sign(key, data, options as SigningRequestOptions, done);
    done?.(refusal);
    return false;
  }
}

/** The keys of a run. Decrypting one blocks for a second or more, so each is parsed once. */
export class Identities {
  private readonly parsed = new Map<string, ParsedKey | Error>();

  signIn(route: Route, { password, keyText, passphrase, keyAlgorithms }: Credentials): SignIn {
    const { user: username, options } = route;
    const notes: string[] = [];
    const algorithms = new KeyAlgorithms(keyAlgorithms);
    const byKey = (key: ParsedKey): AnyAuthMethod[] => {
      if (algorithms.admits(key)) return [{ type: 'publickey', username, key: algorithms.guarded(key) }];
      notes.push(`A key of the type ${key.type} was not used: publickey_algorithms lacks it.`);
      return [];
    };
    const keys: AnyAuthMethod[] = [];
    if (keyText !== undefined) {
      const key = this.parse(keyText, passphrase);
      if (key instanceof Error)
        throw new InputError(`the private key for ${route.host} cannot be used: ${key.message}`);
      keys.push(...byKey(key));
    }
    const { usable, publicKeys } = this.readFiles(route, passphrase, notes);
    const only = options.choice('identitiesonly') === 'yes';
    const agent: AnyAuthMethod[] = route.agent
      ? [{ type: 'agent', username, agent: new OrderedAgent(route.agent, publicKeys, only, algorithms) }]
      : [];
    keys.push(...(route.identityFiles ? [...usable.flatMap(byKey), ...agent] : [...agent, ...usable.flatMap(byKey)]));

    const on = (...keywords: string[]): boolean => keywords.every((keyword) => options.choice(keyword) !== 'no');
    const byName = new Map<string, AnyAuthMethod[]>();
    if (on('pubkeyauthentication')) byName.set('publickey', keys);
    if (password && on('passwordauthentication')) byName.set('password', [{ type: 'password', username, password }]);
    if (password && on('kbdinteractiveauthentication', 'challengeresponseauthentication')) {
      byName.set('keyboard-interactive', [keyboardInteractive(username, password)]);
    }
    const order = options.choice('preferredauthentications')?.split(',') ?? [...byName.keys()];
    return { methods: order.flatMap((name) => byName.get(name) ?? []), notes };
  }

  private readFiles(
    route: Route,
    passphrase: string | undefined,
    notes: string[],
  ): { usable: ParsedKey[]; publicKeys: ParsedKey[] } {
    const usable: ParsedKey[] = [];
    const publicKeys: ParsedKey[] = [];
    for (const file of route.identityFiles ?? USUAL_FILES.map(expandHome).filter(existsSync)) {
      if (existsSync(`${file}-cert.pub`)) throw new NeedsSystemSsh(`the certificate ${file}-cert.pub`);
      const key = this.read(file, passphrase);
      if (key instanceof Error && /unsupported/i.test(key.message) && route.identityFiles) {
        throw new NeedsSystemSsh(`the kind of key in ${file}`);
      }
      if (key instanceof Error) notes.push(`The key ${file} was not used: ${key.message}.`);
      else if (key.isPrivateKey()) usable.push(key);
      const open = key instanceof Error ? this.read(`${file}.pub`, undefined) : key;
      if (!(open instanceof Error)) publicKeys.push(open);
    }
    return { usable, publicKeys };
  }

  private read(file: string, passphrase: string | undefined): ParsedKey | Error {
    try {
      return this.parse(readFileSync(file, 'utf8'), passphrase);
    } catch (error) {
      return new Error(messageOf(error));
    }
  }

  private parse(text: string, passphrase: string | undefined): ParsedKey | Error {
    const id = `${text}\0${passphrase}`;
    let key = this.parsed.get(id);
    if (!key) this.parsed.set(id, (key = parseKey(text.trim(), passphrase)));
    return key;
  }
}

export function parseKey(text: string, passphrase: string | undefined): ParsedKey | Error {
  if (!/^-----BEGIN (?:ENCRYPTED )?PRIVATE KEY/.test(text)) return ssh2.utils.parseKey(text, passphrase);
  // ssh2 does not read PKCS#8, but it reads the older forms that Node can turn it into.
  try {
    const key = createPrivateKey({ key: text, passphrase: passphrase ?? '' });
    if (key.asymmetricKeyType !== 'rsa' && key.asymmetricKeyType !== 'ec') return new Error('Unsupported key format');
    return ssh2.utils.parseKey(key.export({ format: 'pem', type: key.asymmetricKeyType === 'rsa' ? 'pkcs1' : 'sec1' }));
  } catch (error) {
    return new Error(messageOf(error));
  }
}

/** The password answers the first hidden prompt only. A later one asks for something else, such as a new password. */
function keyboardInteractive(username: string, password: string): AnyAuthMethod {
  let given = false;
  const answer = ({ echo }: { echo?: boolean }): string => {
    if (echo || given) return '';
    given = true;
    return password;
  };
  return {
    type: 'keyboard-interactive',
    username,
    prompt: (_name, _instructions, _language, prompts, finish) => finish(prompts.map(answer)),
  };
}
