import { defineModule } from './define.ts';
import { ModuleFailure } from './types.ts';

const WITH_PORT = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d+)$/i;

export default defineModule({
  options: {
    name: { type: 'str', required: true, aliases: ['host', 'hostname'] },
    groups: { type: 'strings', aliases: ['group', 'groupname'] },
  },
  openEnded: true,
  checkMode: true,
  touchesWorld: false,
  run(args, _host, _task, vars) {
    if (args.name === '') throw new ModuleFailure('the name of the host to add is empty');
    const [, bracketed, plain, port] = WITH_PORT.exec(args.name) ?? [];
    const host = bracketed ?? plain ?? args.name;
    if (port) vars.set('ansible_ssh_port', Number(port));
    const groups = [...new Set(args.groups?.map((group) => group.trim()).filter(Boolean))];
    return {
      data: { add_host: { host_name: host, groups, host_vars: vars } },
      effects: [{ type: 'add-host', host, groups, vars }],
    };
  },
});
