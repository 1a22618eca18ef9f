import { defineModule } from './define.ts';
import { ask, content, lookAt } from './remote-file/probe.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: { src: { type: 'path', required: true, aliases: ['path'] } },
  checkMode: true,
  async run(args, host) {
    const [{ path, target, ancestor }, bytes] = await ask(host, lookAt(args.src), content());
    if (ancestor?.obstacle === 'Permission denied') throw new ModuleFailure(`File is not readable: ${path}`);
    if (!target) throw new ModuleFailure(`File not found: ${path}`);
    if (target.kind === 'directory') throw new ModuleFailure(`Source is a directory and must be a file: ${path}`);
    if (target.kind !== 'file' && path !== '/dev/null')
      throw new ModuleFailure(`Source is not a regular file: ${path}`);
    return { data: { content: bytes.toString('base64'), source: path, encoding: 'base64' } };
  },
});
