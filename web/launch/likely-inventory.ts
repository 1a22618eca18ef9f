import type { Project } from '../../shared/api.ts';

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/**
 * The inventory to preselect: the only one in the playbook's own subfolder, or else the configured default, or else
 * the only one there is. Among several, none is guessed: that could be production.
 */
export function likelyInventory({ inventories, defaultInventory }: Project, playbook: string): string[] {
  const folder = folderOf(playbook);
  const beside = inventories.filter((path) => folderOf(path) === folder);
  if (folder && beside.length === 1) return beside;
  if (defaultInventory.length > 0)
    return defaultInventory.every((path) => inventories.includes(path)) ? defaultInventory : [];
  return inventories.length === 1 ? inventories : [];
}
