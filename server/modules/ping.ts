import { defineModule } from './define.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: { data: { type: 'str', default: 'pong' } },
  checkMode: true,
  async run({ data }, host) {
    await host.run(':');
    if (data === 'crash') throw new ModuleFailure('boom');
    return { data: { ping: data } };
  },
});
