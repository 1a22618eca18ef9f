#!/usr/bin/env node
import { Command } from 'commander';

const program = new Command('playhead')
  .description('Runs Ansible playbooks, live in a browser.')
  .version(process.env.PLAYHEAD_VERSION ?? 'unbuilt');

await program.parseAsync();
