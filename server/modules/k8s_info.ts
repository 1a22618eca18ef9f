import { InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import { positionOf } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import { defineModule } from './define.ts';
import { Api } from './kubernetes/api.ts';
import { AUTH_OPTIONS } from './kubernetes/options.ts';
import {
  contradiction,
  hasWildcard,
  holds,
  parseSelector,
  type Requirement,
  serverSelector,
} from './kubernetes/selectors.ts';
import { NotNative, type TaskContext } from './types.ts';

export default defineModule({
  options: {
    kind: { type: 'str', required: true },
    api_version: { type: 'str', default: 'v1', aliases: ['api', 'version'] },
    name: { type: 'str' },
    namespace: { type: 'str' },
    label_selectors: { type: 'raw', default: [] },
    field_selectors: { type: 'strings', default: [] },
    wait: { type: 'bool', default: false },
    ...AUTH_OPTIONS,
  },
  bridgedOptions: [
    'wait_condition',
    'wait_sleep',
    'wait_timeout',
    'hidden_fields',
    'no_proxy',
    'proxy_headers',
    'persist_config',
  ],
  checkMode: true,
  async run(args, host, task) {
    if (args.wait) throw new NotNative(`"wait" of ${task.action} is not native`);
    if (host.connection !== 'local')
      throw new NotNative(`${task.action} is native only on the controller (delegate_to: localhost)`);
    const requirements = readSelectors(args.label_selectors, task);
    // The official client takes half a second to load, which a check of the playbook should not pay.
    const { readAccess } = await import('./kubernetes/credentials.ts');
    const api = new Api(readAccess(args, task), args.api_version, task);
    const resource = await api.discover(args.kind);
    if (!resource) {
      const msg = `Failed to find API for resource with apiVersion "${args.api_version}" and kind "${args.kind}"`;
      task.warn(msg);
      return { data: { api_found: false, resources: [], msg } };
    }

    const { name, namespace } = args;
    const fields = [...args.field_selectors, ...(name ? [`metadata.name=${name}`] : [])];
    const single = name && (namespace || !resource.namespaced) && fields.length === 1 && requirements.length === 0;
    const found = single
      ? [await api.read(resource, namespace, name)]
      : api.list(resource, namespace, { labelSelector: serverSelector(requirements), fieldSelector: fields.join(',') });
    const wildcards = requirements.filter(hasWildcard);
    const resources: Dict[] = [];
    for await (const each of found) {
      if (!each || !wildcards.every((requirement) => holds(requirement, labelOf(each, requirement.key)))) continue;
      resources.push(each);
      const data = resource.kind === 'Secret' ? each.get('data') : undefined;
      if (data instanceof Dict)
        for (const value of data.values()) task.secret(Buffer.from(str(value), 'base64').toString());
    }
    return { data: Dict.of({ api_found: true, resources }) };
  },
});

function readSelectors(selectors: Value, task: TaskContext): Requirement[] {
  try {
    const requirements = [selectors ?? []].flat().flatMap((selector) => parseSelector(str(selector)));
    const conflict = contradiction(requirements);
    if (conflict) task.warn(`${conflict.message} ${conflict.help}`);
    return requirements;
  } catch (error) {
    if (error instanceof InputError) error.position = positionOf(selectors) ?? task.position;
    throw error;
  }
}

function labelOf(object: Dict, key: string): string | undefined {
  const metadata = object.get('metadata');
  const labels = metadata instanceof Dict ? metadata.get('labels') : undefined;
  const value = labels instanceof Dict ? labels.get(key) : undefined;
  return value === undefined ? undefined : str(value);
}
