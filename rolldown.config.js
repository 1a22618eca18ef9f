import { cpSync, readFileSync } from 'node:fs';
import { defineConfig } from 'rolldown';

const { dependencies, version } = JSON.parse(readFileSync(new URL('./package.json', import.meta.url), 'utf8'));

// Every run loads these. One file starts faster than the hundreds that they are published as.
const inlined = new Set(['yaml', 'commander', 'kysely', 'env-paths', 'fastest-levenshtein', 'p-limit']);
const external = Object.keys(dependencies).filter((name) => !inlined.has(name));

export default defineConfig({
  input: { cli: 'server/cli/main.ts', runner: 'server/runs/runner.ts', inspector: 'server/runs/inspect/inspector.ts' },
  platform: 'node',
  external: (id) => external.some((name) => id === name || id.startsWith(`${name}/`)),
  transform: { define: { 'process.env.PLAYHEAD_VERSION': JSON.stringify(version) } },
  plugins: [
    {
      name: 'bridge-python',
      writeBundle: ({ dir }) =>
        cpSync('server/bridge/python', `${dir}/python`, {
          recursive: true,
          filter: (path) => !path.endsWith('__pycache__'),
        }),
    },
  ],
  // Chunks sit beside cli.js, so `import.meta.url` finds dist/ from any of them.
  output: {
    dir: 'dist',
    format: 'esm',
    chunkFileNames: '[name]-[hash].js',
    comments: false,
    // All that `playhead run` always needs is one file: seventy small ones cost it a fifth of its start-up.
    codeSplitting: { groups: [{ name: 'core', test: /server[\\/]cli[\\/]run\.ts$/ }] },
  },
});
