/** Every limit of size, nesting and rate. Each is set above real use, and a refusal names it. */
export const LIMITS = {
  /** Dynamic includes inside one another. */
  includeDepth: 200,
  /** Bytes of one file that a run reads on the controller, and of an inventory script's output. */
  fileBytes: 1024 * 1024 * 1024,
  /** Lists and mappings inside one another in a YAML file. */
  yamlDepth: 200,
  /** Values that the aliases of one YAML document stand for. */
  yamlAliasedValues: 5_000_000,
  /** Hosts in an inventory, ranges expanded. */
  inventoryHosts: 200_000,
  /** Inventory groups inside one another. */
  groupDepth: 200,
  /** Items of one loop. */
  loopItems: 1_000_000,
  /** Bytes kept of each output stream of one command. The rest is dropped, and a mark says so. */
  commandOutputBytes: 64 * 1024 * 1024,
  /** Commands running at once on one host as one user. Further ones wait. */
  commandsPerHost: 256,
} as const;
