import type { InheritedKeyword } from './types.ts';

const INHERITED_EVERYWHERE = [
  'any_errors_fatal',
  'become',
  'become_exe',
  'become_flags',
  'become_method',
  'become_user',
  'check_mode',
  'connection',
  'debugger',
  'diff',
  'ignore_errors',
  'ignore_unreachable',
  'no_log',
  'port',
  'remote_user',
  'run_once',
  'throttle',
  'timeout',
] as const;
const DELEGATION = ['delegate_to', 'delegate_facts'] as const;
const INHERITED: ReadonlySet<unknown> = new Set<InheritedKeyword>([...INHERITED_EVERYWHERE, ...DELEGATION, 'notify']);

export function isInherited(key: unknown): key is InheritedKeyword {
  return INHERITED.has(key);
}

const COMMON = [...INHERITED_EVERYWHERE, 'name', 'vars', 'environment', 'module_defaults', 'collections', 'tags'];
/** `with_*` keywords are told by their prefix. */
const LOOPS = ['loop', 'loop_control', 'foreach'];
const RETRIES = ['until', 'retries', 'delay'];
/** What belongs to one task and never passes to another. */
export const TASK_ONLY = ['async', 'poll', 'changed_when', 'failed_when', 'register', ...RETRIES];

export const PLAY_KEYWORDS: ReadonlySet<string> = new Set([
  ...COMMON,
  'fact_path',
  'force_handlers',
  'gather_facts',
  'gather_subset',
  'gather_timeout',
  'handlers',
  'hosts',
  'max_fail_percentage',
  'order',
  'post_tasks',
  'pre_tasks',
  'roles',
  'serial',
  'strategy',
  'tasks',
  'user',
  'validate_argspec',
  'vars_files',
  'vars_prompt',
]);
export const PLAYBOOK_IMPORT_KEYWORDS: ReadonlySet<string> = new Set([...COMMON, 'when']);
export const ROLE_KEYWORDS: ReadonlySet<string> = new Set([...COMMON, ...DELEGATION, 'when', 'role']);
export const ROLE_META_KEYWORDS: ReadonlySet<string> = new Set([
  ...COMMON,
  'allow_duplicates',
  'argument_specs',
  'dependencies',
  'galaxy_info',
]);
export const APPLY_KEYWORDS: ReadonlySet<string> = new Set([...COMMON, ...DELEGATION, 'when', 'notify']);
export const BLOCK_KEYWORDS: ReadonlySet<string> = new Set([
  ...APPLY_KEYWORDS,
  ...LOOPS,
  ...RETRIES,
  'block',
  'rescue',
  'always',
]);
export const TASK_KEYWORDS: ReadonlySet<string> = new Set([
  ...APPLY_KEYWORDS,
  ...LOOPS,
  ...TASK_ONLY,
  'action',
  'local_action',
  'args',
]);
export const HANDLER_KEYWORDS: ReadonlySet<string> = new Set([...TASK_KEYWORDS, 'listen']);
export const INCLUDE_KEYWORDS: ReadonlySet<string> = new Set([
  ...LOOPS,
  'action',
  'args',
  'collections',
  'debugger',
  'ignore_errors',
  'listen',
  'name',
  'no_log',
  'register',
  'run_once',
  'tags',
  'timeout',
  'vars',
  'when',
]);
export const LOOP_CONTROL_KEYWORDS: ReadonlySet<string> = new Set([
  'break_when',
  'extended',
  'extended_allitems',
  'index_var',
  'label',
  'loop_var',
  'pause',
  'until_scope',
]);
export const PROMPT_KEYWORDS: ReadonlySet<string> = new Set([
  'confirm',
  'default',
  'encrypt',
  'name',
  'private',
  'prompt',
  'salt',
  'salt_size',
  'unsafe',
]);
