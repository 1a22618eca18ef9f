import { contradiction, parseSelector, type Requirement } from '../modules/kubernetes/selectors.ts';
import { InputError } from '../values/errors.ts';
import { positionOfValue } from '../values/origin.ts';
import type { Finding, Subject } from './rule.ts';

/** Label selectors that are malformed, or that can never all hold. Those made by a template are checked in the run. */
export function* labelSelectors({ tasks }: Subject): Iterable<Finding> {
  for (const { action, args, position: taskPosition } of tasks) {
    const written = action === 'k8s_info' || action === 'k8s_facts' ? args.get('label_selectors') : undefined;
    if (written === undefined) continue;
    const position = positionOfValue(args, 'label_selectors') ?? taskPosition;
    const requirements: Requirement[] = [];
    for (const [index, selector] of [written].flat().entries()) {
      try {
        if (typeof selector === 'string') requirements.push(...parseSelector(selector));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const at = Array.isArray(written) ? positionOfValue(written, index) : undefined;
        yield { severity: 'error', message: error.message, help: error.help, position: at ?? position };
      }
    }
    const conflict = contradiction(requirements);
    if (conflict) yield { severity: 'warning', ...conflict, position };
  }
}
