import type { Position } from '../../shared/position.ts';
import { OverridingText } from '../playbook/context.ts';
import type { Templar } from '../template/types.ts';
import { asBoolean, numeric } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { OMIT, type Value } from '../values/model.ts';
import { positionOf } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import type { HostScope } from '../vars/scope.ts';

/** Renders keywords and checks their types. Each gives undefined where the keyword is unset, None or `omit`. */
export class Keywords {
  constructor(
    private readonly templar: Templar,
    readonly scope: HostScope,
    private readonly position: Position,
  ) {}

  value(written: Value | undefined): Value | undefined {
    if (written === undefined) return undefined;
    const value = typeof written === 'object' ? this.templar.resolve(written, this.scope) : written;
    if (value === OMIT && written instanceof OverridingText) return this.value(written.inherited);
    return value === null || value === OMIT ? undefined : value;
  }

  text(name: string, written: Value | undefined): string | undefined {
    return this.typed(name, written, 'text', (value) => (Array.isArray(value) ? undefined : str(value)));
  }

  flag(name: string, written: Value | undefined): boolean | undefined {
    return this.typed(name, written, 'true or false', asBoolean);
  }

  number(name: string, written: Value | undefined): number | undefined {
    return this.typed(name, written, 'a number', (value) => {
      const number = Number(typeof value === 'string' && value.trim() !== '' ? value : numeric(value));
      return Number.isFinite(number) ? number : undefined;
    });
  }

  /** One name, or a list of them. */
  texts(written: Value | undefined): string[] {
    return [this.value(written) ?? []].flat(2).map(str);
  }

  private typed<Type>(
    name: string,
    written: Value | undefined,
    wanted: string,
    convert: (value: Value) => Type | undefined,
  ): Type | undefined {
    const value = this.value(written);
    if (value === undefined) return undefined;
    const converted = convert(value);
    if (converted !== undefined) return converted;
    throw new InputError(`The keyword "${name}" must be ${wanted}, not "${str(value)}".`, {
      position: positionOf(written) ?? this.position,
    });
  }
}
