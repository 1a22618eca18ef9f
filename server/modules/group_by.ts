import { str } from '../values/repr.ts';
import { defineModule } from './define.ts';

export default defineModule({
  options: { key: { type: 'str', required: true }, parents: { type: 'raw' } },
  checkMode: true,
  touchesWorld: false,
  run(args) {
    const given = args.parents ?? 'all';
    const group = args.key.replaceAll(' ', '-');
    const parents = (Array.isArray(given) ? given : [given]).map((parent) => str(parent).replaceAll(' ', '-'));
    return { data: { add_group: group, parent_groups: parents }, effects: [{ type: 'add-to-group', group, parents }] };
  },
});
