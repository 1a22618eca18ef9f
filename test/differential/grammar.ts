/** For each name, the texts that it may become. `«name»` in a text stands for another. */
export type Rules = Readonly<Record<string, readonly string[]>>;

const DEEPEST = 6;

/** Makes random texts from rules, the same for the same seed. */
export class Grammar {
  constructor(
    private readonly rules: Rules,
    private state: number,
  ) {}

  /** Deep down it takes a rule's first choice, which must not lead back to the rule. */
  expand(name: string, depth = 0): string {
    const choices = this.rules[name];
    if (!choices) throw new Error(`There is no rule named ${name}.`);
    const recursive = choices.some((choice) => choice.includes(`«${name}»`));
    const text = choices[recursive && depth > DEEPEST ? 0 : this.below(choices.length)] ?? '';
    return text.replace(/«(\w+)»/g, (_, inner: string) => this.expand(inner, depth + (recursive ? 2 : 1)));
  }

  private below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }
}
