import type { InventoryRequest } from '../../../shared/api.ts';
import { confineInventory, confineLaunch, confinePath } from '../../runs/confine.ts';
import { inspect } from '../../runs/inspect/inspect.ts';
import type { Launch } from '../../runs/launch.ts';
import { toLaunchSecrets } from '../../runs/resume.ts';
import type { Handlers } from '../context.ts';

async function inventoryLaunch(directory: string, { inventory, playbook }: InventoryRequest): Promise<Launch> {
  const playbooks = playbook === undefined ? [] : [await confinePath(directory, playbook, 'playbook')];
  return { directory, playbooks, inventory: await confineInventory(directory, inventory) };
}

export const projectRoutes = {
  'GET /project': ({ directory }) =>
    inspect('project', { launch: { directory, playbooks: [], inventory: [] }, secrets: {} }),

  async 'POST /project/preview'({ directory, body }) {
    const { vaultPassword, connectionPassword, becomePassword, ...settings } = body;
    const secrets = toLaunchSecrets({ vaultPassword, connectionPassword, becomePassword });
    return inspect('preview', { launch: await confineLaunch(directory, settings), secrets });
  },

  'POST /project/inventory': async ({ directory, body }) =>
    inspect('inventory', { launch: await inventoryLaunch(directory, body), secrets: toLaunchSecrets(body) }),

  'POST /project/host': async ({ directory, body }) =>
    inspect('host', { launch: await inventoryLaunch(directory, body), secrets: toLaunchSecrets(body), host: body.host }),
} satisfies Partial<Handlers>;
