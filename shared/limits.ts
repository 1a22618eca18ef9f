/** Every limit of size, nesting and rate. Each is set above real use, and a refusal names it. */
export const LIMITS = {
  /** Dynamic includes inside one another. */
  includeDepth: 200,
  /** Items of one loop. */
  loopItems: 1_000_000,
} as const;
