import { pluginTable } from '../template/filters/table.ts';
import type { Lookup, PluginTable } from '../template/types.ts';
import { BUILTIN } from '../values/plugin-names.ts';
import cartesian from './cartesian.ts';
import config from './config.ts';
import csvfile from './csvfile.ts';
import dict from './dict.ts';
import env from './env.ts';
import file from './file.ts';
import fileglob from './fileglob.ts';
import first_found from './first_found.ts';
import flattened from './flattened.ts';
import indexed_items from './indexed_items.ts';
import ini from './ini.ts';
import inventory_hostnames from './inventory_hostnames.ts';
import items from './items.ts';
import lines from './lines.ts';
import list from './list.ts';
import nested from './nested.ts';
import { createPasswordLookup } from './password.ts';
import type { PasswordKeeper } from './password-file.ts';
import pipe from './pipe.ts';
import random_choice from './random_choice.ts';
import sequence from './sequence.ts';
import subelements from './subelements.ts';
import template from './template.ts';
import together from './together.ts';
import unvault from './unvault.ts';
import url from './url.ts';
import varnames from './varnames.ts';
import vars from './vars.ts';

export function lookupsWith(passwords?: PasswordKeeper): PluginTable<Lookup> {
  return pluginTable([
    {
      names: BUILTIN,
      plugins: {
        config,
        csvfile,
        dict,
        env,
        file,
        fileglob,
        first_found,
        indexed_items,
        ini,
        inventory_hostnames,
        items,
        lines,
        list,
        nested,
        password: createPasswordLookup(passwords),
        pipe,
        random_choice,
        sequence,
        subelements,
        template,
        together,
        unvault,
        url,
        varnames,
        vars,
      },
    },
    { names: ['community.general'], plugins: { flattened, cartesian } },
  ]);
}

export const lookups = lookupsWith();
