import { Dict } from '../values/model.ts';
import { checkVariableName } from './arguments/variable-name.ts';
import { defineModule, done } from './define.ts';

export default defineModule({
  options: {
    data: { type: 'dict' },
    per_host: { type: 'bool', default: false },
    aggregate: { type: 'bool', default: true },
  },
  repeatable: true,
  touchesWorld: false,
  decide({ data = new Dict(), per_host, aggregate }) {
    for (const name of data.keys()) checkVariableName(name);
    return done({
      data: { ansible_stats: { data, per_host, aggregate } },
      effects: [{ type: 'stats', data, perHost: per_host, aggregate }],
    });
  },
});
