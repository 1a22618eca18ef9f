import { checkVariableName } from './arguments/variable-name.ts';
import { defineModule } from './define.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: { cacheable: { type: 'bool', default: false } },
  openEnded: true,
  checkMode: true,
  touchesWorld: false,
  run({ cacheable }, _host, _task, vars) {
    if (vars.size === 0) throw new ModuleFailure('No key/value pairs provided: set_fact needs at least one variable');
    for (const name of vars.keys()) checkVariableName(name);
    return { effects: [{ type: 'set-vars', vars, cacheable }] };
  },
});
