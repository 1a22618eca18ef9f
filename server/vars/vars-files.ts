import type { Position } from '../../shared/position.ts';
import type { Play } from '../playbook/types.ts';
import type { ProjectFiles } from '../project/files.ts';
import { findInProject } from '../project/search.ts';
import { InputError, UndefinedError, type Warn } from '../values/errors.ts';
import { Dict, TemplateText, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { str, typeName } from '../values/repr.ts';

/** A play's `vars_files`. A path may depend on the host, and on facts that are not there yet. */
export class VarsFiles {
  /** The same for every host and task. */
  readonly fixed: boolean;
  private readonly loaded = new Map<string, VarLayer | undefined>();
  private readonly missed = new Set<string>();

  constructor(
    private readonly play: Play,
    private readonly files: ProjectFiles,
    /** Is told of an entry that has no file. Without it, that is an error. */
    private readonly warn: Warn | undefined,
  ) {
    this.fixed = play.varsFiles.every(({ value }) => ![value].flat().some((path) => path instanceof TemplateText));
  }

  /** Appends to `layers` one file at a time, so that `render` sees the files before it. */
  load(layers: VarLayer[], render: (value: Value) => Value, final: boolean): void {
    for (const { value, position } of this.play.varsFiles) {
      try {
        const layer = this.firstFound([value].flat(), render, position);
        if (layer) layers.push(layer);
      } catch (error) {
        if (!(error instanceof UndefinedError)) throw error;
        // As in Ansible, a file whose name is not known yet is left out until the host's facts are there.
        if (final)
          throw new InputError(`The name of this vars file cannot be rendered: ${error.message}`, { position });
      }
    }
  }

  private firstFound(candidates: Value[], render: (value: Value) => Value, position: Position): VarLayer | undefined {
    const names: string[] = [];
    for (const candidate of candidates) {
      for (const name of [render(candidate)].flat().map(str)) {
        if (!this.loaded.has(name)) this.loaded.set(name, this.read(name, position));
        const layer = this.loaded.get(name);
        if (layer) return layer;
        names.push(name);
      }
    }
    const message = `The vars file ${names.join(' or ')} was not found.`;
    if (!this.warn) throw new InputError(message, { position });
    if (!this.missed.has(message)) this.warn(`${message} The play goes on without it.`, position);
    this.missed.add(message);
    return undefined;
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
