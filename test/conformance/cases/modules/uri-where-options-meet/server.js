// A loopback server. It writes its port to the file named first, and ends on /quit or after two minutes.
const server = require('node:http').createServer(({ url, headers: { authorization = 'none' }, socket }, response) => {
  if (url === '/quit') return response.end('', () => process.exit());
  if (url === '/drop') return socket.destroy();
  if (url === '/locked' && !authorization.startsWith('Basic'))
    return response.writeHead(401, { 'www-authenticate': 'Basic realm="shed"' }).end();
  response.end(`${url.startsWith('/') ? 'direct' : 'proxied'} ${authorization.split(' ')[0]}`);
});
server.listen(0, '127.0.0.1', () => require('node:fs').writeFileSync(process.argv[2], String(server.address().port)));
setTimeout(() => process.exit(), 120000);
