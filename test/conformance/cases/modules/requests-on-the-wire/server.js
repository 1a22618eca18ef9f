// A loopback server. It writes its port to the file named first, and ends on /quit or after two minutes.
const server = require('node:http').createServer(({ url, rawHeaders, headers, socket }, response) => {
  if (url === '/quit') return response.end('', () => process.exit());
  if (url === '/drop') return socket.destroy();
  if (url === '/cut') return response.writeHead(200, { 'content-length': 99 }).write('part', () => socket.end());
  if (url === '/gone') return response.writeHead(410).end('moved away');
  if (url === '/twice') return response.writeHead(200, { 'content-type': ['application/json', 'text/plain'] }).end('[7]');
  if (url === '/who') return response.end(`${headers.authorization} ${headers.cookie}`);
  if (url === '/door') return response.writeHead(302, { location: '/who', 'set-cookie': 'given=1' }).end();
  if (url === '/cache') return response.end(headers['cache-control'] ?? 'any');
  if (url === '/named') response.setHeader('content-disposition', 'attachment; filename = "salt;pepper.txt"');
  response.end(rawHeaders.filter((name) => /^x-/i.test(name)).join());
});
server.listen(0, '127.0.0.1', () => require('node:fs').writeFileSync(process.argv[2], String(server.address().port)));
setTimeout(() => process.exit(), 120000);
