import { defineModule } from './define.ts';

export default defineModule({
  options: { msg: { type: 'raw', default: 'Failed as requested from task' } },
  checkMode: true,
  touchesWorld: false,
  run: ({ msg }) => ({ failed: true, data: { msg } }),
});
