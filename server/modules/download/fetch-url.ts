import type { Host } from '../../transport/types.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import { type RequestArgs, request } from './request.ts';

/** Has the host get an address, and fails unless that succeeds. With `saveTo`, the content stays in that file there. */
export async function fetchUrl(
  host: Host,
  task: TaskContext,
  args: RequestArgs,
  saveTo?: string,
  scratch = saveTo,
): Promise<Buffer> {
  const { status, message, body, url } = await request(host, task, args, { saveTo, scratch });
  if (status !== 200 && status !== null) throw new ModuleFailure(`Failed to download ${url}: ${message}`);
  return body;
}
