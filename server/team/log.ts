import { InputError, messageOf } from '../values/errors.ts';

/** The same fault, as during an outage of the database, is written once in this time. */
const REPEAT_MS = 10_000;

/** Fields are plain values, chosen one by one: a whole request or error would bring its secrets along. */
type Fields = Record<string, string | number | string[] | undefined>;

export interface Log {
  info(fields: Fields, message: string): void;
  /** For what no caller can be told of. */
  fault(error: unknown): void;
}

/** One JSON object a line, on standard output. */
export async function createJsonLog(): Promise<Log> {
  const { pino } = await import('pino');
  const logger = pino({ timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } });
  const recent = new Set<string>();
  return {
    info: (fields, message) => logger.info(fields, message),
    fault(error: unknown): void {
      const message = messageOf(error);
      if (recent.has(message)) return;
      recent.add(message);
      setTimeout(() => recent.delete(message), REPEAT_MS).unref();
      logger.error(error instanceof InputError ? { help: error.help } : { stack: (error as Error)?.stack }, message);
    },
  };
}
