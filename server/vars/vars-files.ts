import type { Position } from '../../shared/position.ts';
import type { Play } from '../playbook/types.ts';
import type { ProjectFiles } from '../project/files.ts';
import { findInProject } from '../project/search.ts';
import { InputError, UndefinedError } from '../values/errors.ts';
import { Dict, TemplateText, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { str, typeName } from '../values/repr.ts';

/** A play's `vars_files`. A path may depend on the host, and on facts that are not there yet. */
export class VarsFiles {
  /** The same for every host and task. */
  readonly fixed: boolean;
  private readonly loaded = new Map<string, VarLayer | undefined>();

  constructor(
    private readonly play: Play,
    private readonly files: ProjectFiles,
  ) {
    this.fixed = play.varsFiles.every(({ value }) => ![value].flat().some((path) => path instanceof TemplateText));
  }

  /** Appends to `layers` one file at a time, so that `render` sees the files before it. */
  load(layers: VarLayer[], render: (value: Value) => Value): void {
    for (const { value, position } of this.play.varsFiles) {
      try {
        layers.push(this.firstFound([value].flat(), render, position));
      } catch (error) {
        // As in Ansible, a file whose name is not known yet is left out until it is.
        if (!(error instanceof UndefinedError)) throw error;
      }
    }
  }

  private firstFound(candidates: Value[], render: (value: Value) => Value, position: Position): VarLayer {
    const names: string[] = [];
    for (const candidate of candidates) {
      for (const name of [render(candidate)].flat().map(str)) {
        if (!this.loaded.has(name)) this.loaded.set(name, this.read(name, position));
        const layer = this.loaded.get(name);
        if (layer) return layer;
        names.push(name);
      }
    }
    throw new InputError(`The vars file ${names.join(' or ')} was not found.`, { position });
  }

  private read(name: string, position: Position): VarLayer | undefined {
    const path = findInProject(this.files, [this.play.directory], 'vars', name);
    if (path === undefined) return undefined;
    const vars = this.files.readYaml(path, { from: position }) ?? new Dict();
    if (vars instanceof Dict) return { level: 'vars_files', vars };
    if (Array.isArray(vars) && vars.every((part) => part instanceof Dict))
      return { level: 'vars_files', vars: new Dict(vars.flatMap((part) => part.entries())) };
    throw new InputError(`The vars file ${path} must hold a mapping, not a ${typeName(vars)}.`, { position });
  }
}
