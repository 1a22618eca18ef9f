import { defineModule } from './define.ts';
import { gather, SETUP_OPTIONS } from './facts/gather.ts';
import { gatherDeviceFacts } from './ios/facts.ts';

// `parallel` concerns several fact modules, and there is only one.
export default defineModule({
  options: { ...SETUP_OPTIONS, parallel: { type: 'bool' } },
  checkMode: true,
  run: (args, host, task) => (host.device ? gatherDeviceFacts(args.gather_subset, host, task) : gather(args, host, task)),
});
