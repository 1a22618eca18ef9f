import type { AnswerRequest } from '../../shared/api.ts';
import { RequestError, request } from '../api/request.ts';
import { formatTime } from '../ui/format.ts';
import { showToast } from '../ui/Toasts.tsx';
import { describeAnswer } from './wording.ts';

/** Sends an answer. Whoever loses a race is told whose answer counted. */
export async function answerGate(run: string, gate: string, body: AnswerRequest): Promise<void> {
  try {
    await request('POST /runs/:id/gates/:gate', { params: { id: run, gate }, body });
  } catch (error) {
    const first = error instanceof RequestError && error.details.answered;
    if (!first) throw error;
    showToast({ message: 'Another answer came first.', help: `${describeAnswer(first)} at ${formatTime(first.at)}.` });
  }
}
