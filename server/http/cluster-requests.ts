import { z } from 'zod';
import { LABEL, LABEL_RULE, type NewReceiver, OCCASIONS, RECEIVER_KINDS } from '../../shared/cluster-api.ts';

export const workerLabel = z.string().regex(LABEL, LABEL_RULE);

const address = z
  .url({ protocol: /^https?$/, error: 'It must be an address that starts with https:// or http://', abort: true })
  .max(2000)
  .refine((url) => new URL(url).username + new URL(url).password === '', 'It cannot hold a user or a password');

export const newReceiver = z.strictObject({
  name: z.string().trim().min(1).max(100),
  kind: z.enum(RECEIVER_KINDS),
  url: address,
  occasions: z.array(z.enum(OCCASIONS)).min(1).optional(),
}) satisfies z.ZodType<NewReceiver>;
