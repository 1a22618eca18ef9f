import { delimiter, join } from 'node:path';
import { findAnsiblePython } from '../../server/bridge/installation.ts';
import { TOOLS } from './programs.ts';

/** Other tests run with `PLAYHEAD_ANSIBLE_PYTHON=none`, so that nothing passes as native by way of the bridge. */
export const ANSIBLE_PYTHON = findAnsiblePython({ PATH: join(TOOLS, 'ansible/bin') + delimiter + process.env.PATH });
