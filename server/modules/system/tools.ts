import { lines, type Script, type Step, sh } from '../../transport/sh.ts';
import type { Host, RunResult } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import { bytesToText } from '../../values/text-bytes.ts';
import type { Account } from '../jobs/job.ts';
import { holds, type Question } from '../shell/ask.ts';
import { variable } from '../shell/words.ts';
import { ModuleFailure, type Report, type TaskContext } from '../types.ts';

/** Where administrators' programs are, which a user's PATH often lacks. */
export const SYSTEM_PATH = sh`PATH=$PATH:/sbin:/usr/sbin:/usr/local/sbin`;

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

export function toolResult({ rc, stdout, stderr }: RunResult): ToolResult {
  return { rc, stdout: bytesToText(stdout), stderr: bytesToText(stderr) };
}

/** Runs an administrator's programs, which may start daemons and must end with Cancel. */
export async function runTool(host: Host, script: Script, { stdin, live }: ToolOptions = {}): Promise<ToolResult> {
  const onOutput = live && ((stream: 'stdout' | 'stderr', chunk: Buffer): void => live.output(stream, chunk));
  return toolResult(await host.run(lines(SYSTEM_PATH, script), { isolated: true, stdin, onOutput }));
}

/** In place of `runTool`, for the last step of a task with `poll: 0`. */
export function toolJob(script: Script, account: Account): Report {
  return { job: { script: lines(SYSTEM_PATH, script), account } };
}

/** The failure of a program, in its own words. */
export function toolFailure({ rc, stdout, stderr }: ToolResult, about?: Record<string, Plain>): ModuleFailure {
  return new ModuleFailure(stderr || stdout || `exit code ${rc}`, { ...about, rc });
}

/** Runs commands until one fails, which fails the task. */
export async function applySteps(
  host: Host,
  steps: readonly Step[],
  { stdin, about }: { stdin?: string; about?: Record<string, Plain> } = {},
): Promise<ToolResult> {
  const result = await runTool(host, lines(sh`set -e`, steps), { stdin });
  if (result.rc !== 0) throw toolFailure(result, about);
  return result;
}

/** A shell condition: whether the host has a program. */
export function has(program: string | Script): Script {
  return sh`command -v ${program} >/dev/null`;
}

/** It starts no process where /proc tells. */
export const IS_LINUX = sh`{ [ -e /proc/sys/kernel/ostype ] || [ "$(uname)" = Linux ]; }`;

/** Whether the host has a program. Later questions also find the administrator's programs. */
export function hasProgram(name: string): Question<boolean> {
  return holds(sh`${SYSTEM_PATH}; ${has(name)}`);
}

const locale = variable();

/** Untranslated messages, in UTF-8 where the host has it: PostgreSQL's package takes its encoding from here. */
export const PLAIN_LOCALE = sh`${locale.name}=$(locale -a 2>/dev/null | grep -ixE '(C|en_US)\.utf-?8' | head -n 1); : \${${locale.name}:=C}
export LANG=${locale.word} LC_ALL=${locale.word} LANGUAGE=${locale.word}`;

/** A flag, where the condition holds. */
export function flag<Item extends string | Script>(condition: unknown, ...words: Item[]): Item[] {
  return condition ? words : [];
}

/** A flag with its value, where there is one. */
export function valued(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}

export function nonEmptyLines(text: string): string[] {
  return text.split('\n').filter(Boolean);
}
