// A step that changes its host, and steps that follow that up.
import { FIXED, say } from './telling.ts';

export const write = (more = '', name = 'app') =>
  `{name: Write, copy: {content: x, dest: "{{ playbook_dir }}/${name}.conf"}, register: conf, ${more}}`;
export const restart = (when = 'conf is changed') =>
  `{name: Restart, ${say('restart')}, when: "${when}", register: restarted}`;
export const RESTART_PLAY = { ...FIXED, wishes: { restartPlay: true } };
export const FLUSH = '{meta: flush_handlers}';
export const NOTIFY = '{command: "true", notify: Restart}';
export const STOP = `{copy: {content: "stopped ", dest: "{{ playbook_dir }}/a.trace"}, when: conf is changed}`;
export const RELAY = '{debug: {}, changed_when: conf is changed, notify: Restart}';
