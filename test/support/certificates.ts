import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory } from './temp-directory.ts';

/** Creates a CA, and a certificate for 127.0.0.1 and site.test that it signed. */
export function createPrivateCa(): { path: string; ca: string; tls: { key: string; cert: string } } {
  const cwd = createTempDirectory();
  const issueCertificate = (name: string, extra: string): void => {
    const common = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`;
    execFileSync('openssl', `${common} -keyout ${name}.key -out ${name}.pem ${extra}`.trim().split(' '), {
      cwd,
      stdio: 'pipe',
    });
  };
  issueCertificate('ca', '');
  issueCertificate(
    'server',
    '-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,DNS:site.test -addext basicConstraints=CA:FALSE',
  );
  const readFixture = (name: string): string => readFileSync(join(cwd, name), 'utf8');
  return {
    path: join(cwd, 'ca.pem'),
    ca: readFixture('ca.pem'),
    tls: { key: readFixture('server.key'), cert: readFixture('server.pem') },
  };
}
