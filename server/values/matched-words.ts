/**
 * Messages of Ansible's that playbooks match on, in `failed_when`, `until` and `changed_when`, or that scripts find in
 * its standard output. They are a part of its interface, so they stay word for word. Every other message is our own.
 */
export const MATCHED = {
  aptLocked: 'Failed to lock apt for exclusive operation',
  aptNotUpdated: 'Failed to update apt cache',
  argumentNoChoice: (name: string, choices: readonly string[]): string =>
    `value of ${name} must be one of: ${choices.join(', ')}`,
  argumentOfOtherType: (found: string, type: string): string =>
    `is of type ${found} and we were unable to convert to ${type}`,
  argumentsNeeded: (key: string, value: string, any: boolean): string =>
    `${key} is ${value} but ${any ? 'any' : 'all'} of the following are missing`,
  attributesChanged: 'ownership, perms or SE linux context changed',
  censored: "the output has been hidden due to the fact that 'no_log: true' was specified for this result",
  checkModeUnsupported: (action: string): string => `remote module (${action}) does not support check mode`,
  commandForeseen: 'Command would have run if not in check mode',
  commandUnneeded: (path: string, state: string, check: boolean): string =>
    `${check ? 'Would' : 'Did'} not run command since '${path}' ${state}`,
  conditionFalse: 'Conditional result was False',
  connectionFailed: (cause: string): string => `Connection failure: ${cause}`,
  diffOfBinary: (side: 'source' | 'destination'): string => `diff skipped: ${side} file appears to be binary`,
  diffOfLarge: (side: 'source' | 'destination', bytes: number): string =>
    `diff skipped: ${side} file size is greater than ${bytes}`,
  fileMissing: (name: string): string => `Could not find or access '${name}'`,
  findIncomplete: 'Not all paths examined, check warnings for details',
  jobLate: (seconds: number): string => `async task did not complete within the requested time - ${seconds}s`,
  keyMissing: 'One or more supplied key could not be found in the database.',
  localEdits: 'Local modifications exist in the destination',
  loopEmpty: 'No items in the list',
  requestFailed: (cause: string): string => `Request failed: <urlopen error ${cause}>`,
  sectionMissing: 'Pattern for before/after params did not match the given file',
  serviceMissing: (name: string): string => `Could not find the requested service ${name}: host`,
  sshFailed: 'Failed to connect to the host via ssh',
  tarUnchecked: 'remote module (ansible.legacy.unarchive) does not support check mode when using gtar',
  timedOut: (seconds: number): string => `Task failed: Timed out after ${seconds} second(s).`,
  unexpectedStatus: (status: number, accepted: readonly number[]): string =>
    `Status code was ${status} and not [${accepted.join(', ')}]`,
  validationFailed: 'failed to validate',
} as const;
