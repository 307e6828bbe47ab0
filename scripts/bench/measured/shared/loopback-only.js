// Exits the process on any non-loopback connection, in case a telemetry setting or a base URL is wrong.
import net from 'node:net';

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === 'object' ? first.host : second;
  if (typeof host !== 'string' || ['127.0.0.1', '::1', 'localhost'].includes(host)) return connect.apply(this, args);
  console.error(`Refused a connection to ${host}: only loopback servers may be called here.`);
  process.exit(1);
};
