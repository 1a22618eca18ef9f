import { argumentLists } from './script.ts';

/** Collects commands for many paths, so that each distinct command starts once. */
export class CommandGroups {
  /** By place in a path's own sequence, which keeps `chown` ahead of `chmod` for every path. */
  private readonly rounds: Map<string, string[]>[] = [];

  add(commands: readonly string[], word: string): void {
    for (const [index, command] of commands.entries()) {
      const round = (this.rounds[index] ??= new Map());
      const words = round.get(command);
      if (words) words.push(word);
      else round.set(command, [word]);
    }
  }

  steps(): string[] {
    return this.rounds.flatMap((round) =>
      [...round].flatMap(([command, words]) => argumentLists(words).map((list) => `${command} ${list}`)),
    );
  }
}
