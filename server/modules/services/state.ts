export const SERVICE_STATE = { type: 'str', choices: ['reloaded', 'restarted', 'started', 'stopped'] } as const;

export type ServiceState = (typeof SERVICE_STATE.choices)[number];

/** What brings a service to a state. One that is not running is started in place of a restart or a reload. */
export function actionFor(state: ServiceState, running: boolean): 'start' | 'stop' | 'restart' | 'reload' | undefined {
  if (state === 'stopped') return running ? 'stop' : undefined;
  if (!running) return 'start';
  if (state === 'started') return undefined;
  return state === 'restarted' ? 'restart' : 'reload';
}

/** The state that a result names. */
export function reachedState(state: ServiceState | undefined): string | undefined {
  return state && (state === 'stopped' ? state : 'started');
}

export function missingService(name: string): string {
  return `Could not find the requested service ${name}: host`;
}
