import type { Host } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import { SYSTEM_PATH } from '../facts/probe.ts';
import { holds, type Question } from '../remote-file/probe.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';

export interface ToolResult {
  rc: number;
  stdout: string;
  stderr: string;
}

interface ToolOptions {
  stdin?: string | Buffer;
  /** The task whose run view shows the output while it arrives. */
  live?: TaskContext;
}

/** Runs an administrator's programs, which may start daemons and must end with Cancel. */
export async function runTool(host: Host, script: string, { stdin, live }: ToolOptions = {}): Promise<ToolResult> {
  const onOutput = live && ((stream: 'stdout' | 'stderr', chunk: Buffer): void => live.output(stream, chunk));
  const { rc, stdout, stderr } = await host.run(`${SYSTEM_PATH}\n${script}`, { isolated: true, stdin, onOutput });
  return { rc, stdout: stdout.toString(), stderr: stderr.toString() };
}

/** Runs commands until one fails, which fails the task in that program's own words. */
export async function applySteps(
  host: Host,
  steps: readonly string[],
  { stdin, about }: { stdin?: string; about?: Record<string, Plain> } = {},
): Promise<ToolResult> {
  const result = await runTool(host, `set -e\n${steps.join('\n')}`, { stdin });
  if (result.rc === 0) return result;
  throw new ModuleFailure(result.stderr || result.stdout || `exit code ${result.rc}`, { ...about, rc: result.rc });
}

/** Whether the host has a program. Later questions also find the administrator's programs. */
export function hasProgram(name: string): Question<boolean> {
  return holds(`${SYSTEM_PATH}; command -v ${name} >/dev/null`);
}

/** Untranslated messages, in UTF-8 where the host has it: PostgreSQL's package takes its encoding from here. */
export const PLAIN_LOCALE = `_l=$(locale -a 2>/dev/null | grep -ixE -m1 '(C|en_US)\\.utf-?8') || _l=C
export LANG=$_l LC_ALL=$_l LANGUAGE=$_l`;

/** A flag, where the condition holds. */
export function flag(condition: unknown, ...words: string[]): string[] {
  return condition ? words : [];
}

/** A flag with its value, where there is one. */
export function valued(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}

export function nonEmptyLines(text: string): string[] {
  return text.split('\n').filter(Boolean);
}
