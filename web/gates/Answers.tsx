import { UserCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateState } from '../../shared/run-state/index.ts';
import { formatTime } from '../ui/format.ts';
import { describeAnswer } from './wording.ts';

const ANSWERS_SHOWN = 3;

/** Who answered a gate, and when: the latest few. */
export function Answers({ answered, titled }: { answered: GateState; titled?: boolean }): ReactNode {
  if (answered.answers.length === 0) return null;
  return (
    <ul className="gate-answers">
      {answered.answers.slice(-ANSWERS_SHOWN).map((answer, place) => (
        <li key={place}>
          <UserCheck />
          <span>
            {titled && `${answered.gate.title}: `}
            {describeAnswer(answer)} at {formatTime(answer.at)}
            {answer.input && <>: “{answer.input}”</>}
          </span>
        </li>
      ))}
    </ul>
  );
}
