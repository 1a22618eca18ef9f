import { type Command, InvalidArgumentError, Option } from 'commander';

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

export function addRetentionOptions(command: Command): Command {
  const days = new Option('--keep-days <days>', 'delete ended runs that were launched longer ago');
  const runs = new Option('--keep-runs <number>', 'delete all but this many of the newest ended runs');
  return command
    .addOption(days.env('PLAYHEAD_KEEP_DAYS').argParser(wholeNumber(1)))
    .addOption(runs.env('PLAYHEAD_KEEP_RUNS').argParser(wholeNumber(1)));
}
