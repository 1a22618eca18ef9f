// The url lookup blocks its thread, so its servers run in a worker. Each is also a proxy to the loopback address.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import { gzipSync } from 'node:zlib';

function answer(request, response) {
  const url = new URL(request.url, 'http://127.0.0.1');
  if (request.url.startsWith('http:')) return response.end(`proxied ${request.url}`);
  if (url.pathname === '/lines') return response.end('a\r\nb\n');
  if (url.pathname === '/header') return response.end(request.headers[url.search.slice(1)] ?? 'absent');
  if (url.pathname === '/packed') return response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('a\n'));
  if (url.pathname === '/to')
    return response.writeHead(302, { location: url.search.slice(1), 'set-cookie': 'visit=1' }).end();
  if (url.pathname === '/private') return response.writeHead(request.headers.authorization ? 200 : 401).end('in');
  if (url.pathname !== '/silent') response.writeHead(404).end();
}

function tunnel(request, socket) {
  const target = connect(Number(request.url.split(':')[1]), '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
  socket
    .on('error', () => {})
    .pipe(target.on('error', () => {}))
    .pipe(socket);
}

const pem = readFileSync(workerData.pem);
const servers = [
  http.createServer(answer),
  http.createServer(answer),
  https.createServer({ key: pem, cert: pem }, answer),
];
await Promise.all(servers.map((server) => once(server.on('connect', tunnel).listen(0, '127.0.0.1'), 'listening')));
await once(http.createServer(answer).listen(workerData.socket), 'listening');
parentPort.postMessage(servers.map((server) => server.address().port));
