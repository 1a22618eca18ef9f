import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A receiver of notifications on loopback. `answer` is given the response and the number of the request, from 1. */
export async function startReceiver(answer = (response) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    requests.push({ headers: request.headers, raw, body: JSON.parse(raw) });
    answer(response, requests.length);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}/secret-path` };
}
