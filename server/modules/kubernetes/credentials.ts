import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { type Cluster, KubeConfig, type User } from '@kubernetes/client-node';
import { asBoolean } from '../../values/compare.ts';
import { messageOf } from '../../values/errors.ts';
import { toJson } from '../../values/json.ts';
import { Dict, type Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { type Args, ModuleFailure, type TaskContext } from '../types.ts';
import type { AUTH_OPTIONS } from './options.ts';

type Auth = Args<typeof AUTH_OPTIONS>;

export interface Access {
  config: KubeConfig;
  headers: Record<string, string | string[]>;
}

/** Options win over `K8S_AUTH_*` variables, and those over the kubeconfig. No server is ever assumed. */
export function readAccess(args: Auth, task: TaskContext): Access {
  const variable = (name: string): string | undefined => task.environment[name] || process.env[name] || undefined;
  const setting = (option: string | undefined, name: string): string | undefined =>
    option ?? variable(`K8S_AUTH_${name}`);
  const path = (given: string | undefined): string | undefined =>
    given && resolve(task.playbookDir, given.replace(/^~(?=\/|$)/, homedir()));

  const host = setting(args.host, 'HOST');
  const token = setting(args.api_key, 'API_KEY');
  const [username, password] = [setting(args.username, 'USERNAME'), setting(args.password, 'PASSWORD')];
  const [certFile, keyFile] = [
    path(setting(args.client_cert, 'CERT_FILE')),
    path(setting(args.client_key, 'KEY_FILE')),
  ];
  const kubeconfig = args.kubeconfig ?? variable('K8S_AUTH_KUBECONFIG');
  const complete = kubeconfig === undefined && host && (token || (username && password) || (certFile && keyFile));
  const base = complete ? new KubeConfig() : loadKubeconfig(kubeconfig, variable('KUBECONFIG'), path);
  const context = setting(args.context, 'CONTEXT');
  if (context && !complete) {
    if (!base.getContextObject(context)) throw new ModuleFailure(`The kubeconfig has no context "${context}".`);
    base.setCurrentContext(context);
  }

  const known = base.getCurrentCluster();
  const server = host ?? known?.server;
  if (!server) {
    throw new ModuleFailure(
      'No Kubernetes cluster is configured: give kubeconfig, or host and api_key, or set K8S_AUTH_*.',
    );
  }
  const url = /^https?:\/\//.test(server) ? server : `https://${server}`;
  const verify = args.validate_certs ?? asBoolean(variable('K8S_AUTH_VERIFY_SSL') ?? null);
  const caFile = path(setting(args.ca_cert, 'SSL_CA_CERT'));
  const cluster: Cluster = {
    ...known,
    ...(caFile && { caFile, caData: undefined }),
    name: 'cluster',
    server: url,
    // The client takes plain http only with this flag.
    skipTLSVerify: url.startsWith('http:') || (verify === undefined ? (known?.skipTLSVerify ?? false) : !verify),
    proxyUrl: setting(args.proxy, 'PROXY') ?? known?.proxyUrl,
  };
  const user: User = {
    ...(token || username ? { token, username, password } : base.getCurrentUser()),
    ...(certFile && { certFile, keyFile }),
    name: 'user',
  };
  for (const secret of [user.token, user.password]) if (secret) task.secret(secret);
  const config = new KubeConfig();
  config.loadFromClusterAndUser(cluster, user);

  const headers: Access['headers'] = {};
  const asUser = setting(args.impersonate_user, 'IMPERSONATE_USER');
  const asGroups = args.impersonate_groups ?? variable('K8S_AUTH_IMPERSONATE_GROUPS')?.split(',');
  if (asUser) headers['Impersonate-User'] = asUser;
  if (asGroups) headers['Impersonate-Group'] = asGroups;
  return { config, headers };
}

/** The client's own default would fall back to a server on localhost, so the search is spelt out. */
function loadKubeconfig(
  given: Value | undefined,
  listed: string | undefined,
  path: (file: string) => string | undefined,
): KubeConfig {
  const config = new KubeConfig();
  try {
    if (given instanceof Dict) {
      config.loadFromString(toJson(given));
      return config;
    }
    const names = (given === undefined ? (listed ?? join('~', '.kube', 'config')) : str(given)).split(delimiter);
    const files = names.flatMap((name) => path(name) || []).filter((file) => given !== undefined || existsSync(file));
    if (files.length === 0 && process.env.KUBERNETES_SERVICE_HOST) config.loadFromCluster();
    for (const file of files) {
      const part = new KubeConfig();
      part.loadFromFile(file);
      part.makePathsAbsolute(dirname(file));
      // As for kubectl, the first file to set a name wins.
      config.loadFromOptions({
        clusters: [...config.clusters, ...part.clusters],
        users: [...config.users, ...part.users],
        contexts: [...config.contexts, ...part.contexts],
        currentContext: config.currentContext || part.currentContext,
      });
    }
    return config;
  } catch (error) {
    // The parser's message goes on with lines of the file, which hold credentials.
    throw new ModuleFailure(`The kubeconfig cannot be read: ${messageOf(error).split('\n')[0]}`);
  }
}
