import { Dict, OMIT, type Value } from '../values/model.ts';
import { str, typeName } from '../values/repr.ts';
import { SpecCheck } from './arguments/spec.ts';
import { defineModule, done } from './define.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: {
    argument_spec: { type: 'raw', required: true, unrendered: true },
    provided_arguments: { type: 'dict' },
    validate_args_context: { type: 'dict' },
  },
  repeatable: true,
  touchesWorld: false,
  decide(args, _host, task) {
    const render = (value: Value): Value => task.templar.resolve(value, task.scope);
    const spec = args.argument_spec instanceof Dict ? args.argument_spec : render(args.argument_spec);
    if (!(spec instanceof Dict))
      throw new ModuleFailure(`argument 'argument_spec' must be a dict, not ${typeName(spec)}`);

    const values = args.provided_arguments?.copy() ?? new Dict();
    for (const name of spec.keys()) {
      const variable = values.has(name) ? undefined : task.scope.get(str(name));
      const value = variable === undefined ? OMIT : render(variable);
      if (value !== OMIT) values.set(name, value);
    }
    const errors = new SpecCheck(render, (text) => task.secret(text), task.settings.ansible.rules).errors(spec, values);
    const context = { validate_args_context: args.validate_args_context ?? {} };
    if (errors.length === 0) return done({ data: { ...context, msg: 'The arg spec validation passed' } });
    const msg = `Validation of arguments failed:\n${errors.join('\n')}`;
    return done({ failed: true, data: { ...context, argument_errors: errors, argument_spec_data: spec, msg } });
  },
});
