import { CURRENT_TASK } from '../playbook/register.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { Scope } from '../template/types.ts';
import type { Dict, Value } from '../values/model.ts';

type Variables = Map<string, Value | undefined>;

interface Sources {
  readonly files: ProjectFiles;
  /** `hostvars`, with each host's variables seen through a wrapper. */
  hostvarsThrough(wrap: (host: string, scope: Scope) => Scope): Dict;
}

/** The variables, as they were set, and the files that one step reads. The first sight of each counts. */
export class Reads {
  readonly own: Variables = new Map();
  /** What was read through `hostvars`, by host. */
  others: Map<string, Variables> | undefined;
  /** Digests by path. */
  paths: Map<string, string> | undefined;
  private made: Set<Value> | undefined;
  private views: { files?: ProjectFiles; hostvars?: Dict } | undefined;

  constructor(private readonly sources: Sources) {}

  note(name: string, value: Value | undefined): void {
    if (name !== CURRENT_TASK && !this.own.has(name) && !this.made?.has(name)) this.own.set(name, value);
  }

  /** The step has set this variable itself, so reading it from now on tells nothing of what it was given. */
  makes(name: Value): void {
    (this.made ??= new Set()).add(name);
  }

  get files(): ProjectFiles {
    return ((this.views ??= {}).files ??= this.sources.files.watched(({ path, digest }) =>
      this.notePath(path, digest),
    ));
  }

  notePath(path: string, digest: string): void {
    if (!this.paths?.has(path)) (this.paths ??= new Map()).set(path, digest);
  }

  get hostvars(): Dict {
    const scopes = new Map<string, Scope>();
    return ((this.views ??= {}).hostvars ??= this.sources.hostvarsThrough((host, scope) => {
      // A template that refers to itself is found by its scope, so each host keeps one.
      if (!scopes.has(host)) scopes.set(host, this.noting(host, scope));
      return scopes.get(host) as Scope;
    }));
  }

  private noting(host: string, scope: Scope): Scope {
    const read: Variables = new Map();
    (this.others ??= new Map()).set(host, read);
    return {
      files: this.files,
      names: () => scope.names(),
      keptIn: scope.keptIn?.bind(scope),
      observe: (name, value) => scope.observe?.(name, value),
      handled: (value) => scope.handled?.(value),
      get(name) {
        const value = scope.get(name);
        if (!read.has(name)) read.set(name, value);
        return value;
      },
    };
  }
}
