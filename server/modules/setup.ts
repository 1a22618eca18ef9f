import { defineModule } from './define.ts';
import { gather, SETUP_OPTIONS } from './facts/gather.ts';

export default defineModule({ options: SETUP_OPTIONS, checkMode: true, run: gather });
