/** @module-tag slow */
import { createHash } from 'node:crypto';
import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, makeProject, read, REPO, scratchFolder, writeFiles } from '../support/project.js';

const SUGGEST = ['suggest', '--write', '--format', 'json', '--workers', '1'];
const asPackage = (name, text) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, type: 'module', exports: './index.js' }),
  [`node_modules/${name}/index.js`]: text,
});

/** By the name of the function on each line: `tested`, or else the reasons for its mutants. */
function outcomes(dir, stdout) {
  const { suggestions, unsolved } = JSON.parse(stdout);
  const lineOf = ({ source, line_number }) => read(dir, source).split('\n')[line_number - 1];
  const nameOf = (mutant) => lineOf(mutant).match(/const (\w+)/)[1];
  const reasons = {};
  for (const each of unsolved) reasons[nameOf(each)] = `${reasons[nameOf(each)] ?? ''}${each.why}\n`;
  return { ...reasons, ...Object.fromEntries(suggestions.map((each) => [nameOf(each), 'tested'])) };
}

/** Everything that the set-up opens. No mutant is made of it, and it talks only to the test's own servers and files. */
const OUTSIDE = `import { fork } from 'node:child_process';
import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import { createRequire } from 'node:module';
import net from 'node:net';
import { Worker } from 'node:worker_threads';
const { ports, log, addOn } = JSON.parse(process.env.OUTSIDE);
const host = '127.0.0.1';
const socket = net.connect(ports.tcp, host).unref();
await once(socket, 'connect');
const udp = dgram.createSocket('udp4').unref();
await new Promise((done) => udp.connect(ports.udp, host, done));
const agent = new http.Agent({ keepAlive: true });
await new Promise((done) => http.get({ host, port: ports.http, agent }, (response) => response.resume().on('end', done)));
const session = http2.connect('http://' + host + ':' + ports.http2);
await once(session, 'connect');
const [fd, handle, stream] = [fs.openSync(log, 'a'), await fs.promises.open(log, 'a'), fs.createWriteStream(log, { flags: 'a' })];
const helper = new URL('./helper.cjs', import.meta.url);
const child = fork(helper, [], { execArgv: [], stdio: ['pipe', 'ignore', 'ignore', 'ipc'] });
const thread = new Worker(helper, { execArgv: [] });
const { sync, ResolverFactory } = createRequire(import.meta.url)(addOn);
const resolver = new ResolverFactory();
const queue = [];
export const flush = () => queue.splice(0).forEach((text) => socket.write(text));
setInterval(flush, 20).unref();
export const cleanUp = () => new Promise((done) => socket.write('cleaned\\n', done));
export const ways = {
  tcp: (text) => socket.write(text),
  udp: (text) => udp.send(text),
  agent: (text) => http.get({ host, port: ports.http, agent, path: '/' + text }),
  http2: (text) => session.request({ ':path': '/' + text }),
  fd: (text) => fs.writeSync(fd, text),
  handle: (text) => handle.write(text),
  stream: (text) => stream.write(text),
  stdin: (text) => child.stdin.write(text),
  ipc: (text) => child.send(text),
  thread: (text) => thread.postMessage(text),
  addOn: (text) => sync('/', text),
  addOnClass: (text) => resolver.sync('/', text),
  pool: (text) => queue.push(text),
};
`;
const HELPER = `const note = (text) => require('node:fs').appendFileSync(JSON.parse(process.env.OUTSIDE).log, String(text));
const { parentPort } = require('node:worker_threads');
if (parentPort) parentPort.on('message', note);
else process.on('message', note).on('disconnect', () => process.exit()).stdin.on('data', note);
`;
const TOUCHED = {
  'the network': ['tcp', 'udp', 'agent', 'http2', 'pool', 'stdin', 'ipc'],
  files: ['fd', 'handle', 'stream'],
  'other processes': ['thread'],
  'a native add-on': ['addOn', 'addOnClass'],
};

async function openServers(note) {
  const servers = {
    tcp: net.createServer((socket) => socket.on('data', note).on('error', () => {})),
    http: http.createServer((request, response) => response.end(void note(request.url))),
    http2: http2.createServer((request, response) => response.end(void note(request.url))),
    udp: dgram.createSocket('udp4', note),
  };
  const ports = {};
  for (const [name, server] of Object.entries(servers)) {
    await once(server[name === 'udp' ? 'bind' : 'listen'](0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    ports[name] = server.address().port;
  }
  return ports;
}

test('no invented call gets through anything that the set-up has opened, and harmless code still gets its test', async () => {
  const log = path.join(scratchFolder(), 'log');
  const ports = await openServers((text) => fs.appendFileSync(log, String(text)));
  const ways = Object.values(TOUCHED).flat();
  const dir = makeProject({
    ...asPackage('outside', OUTSIDE),
    'node_modules/outside/helper.cjs': HELPER,
    'vitest.config.js': "export default { test: { setupFiles: ['setup.js'] } };\n",
    'setup.js': `import { cleanUp, flush } from 'outside';
import { afterAll, beforeEach } from 'vitest';
beforeEach(cleanUp);
afterAll(flush);
`,
    'src/orders.js': `import { ways } from 'outside';
const drop = (way, id) => ways[way]('DROP' + way + id);
${ways.map((way) => `export const ${way} = (id) => (drop('${way}', id), id > 9);`).join('\n')}
export const onlyInMutant = (id) => (id === Symbol.for('all') && drop('tcp', id.description), id > 9);
export const isLarge = (count) => count > 100;
`,
    'test/orders.test.js': `import { expect, test } from 'vitest';
import { isLarge } from '../src/orders.js';
test('takes 7 for small', () => expect(isLarge(7)).toBe(false));
`,
    // What mutants are allowed is no leave for invented calls.
    'test-architect.config.json': JSON.stringify({
      sources: ['src/**'],
      allow: { paths: [log], hosts: ['localhost'] },
    }),
  });
  const env = { OUTSIDE: JSON.stringify({ ports, log, addOn: path.join(REPO, 'node_modules/oxc-resolver') }) };

  const { stdout } = await cli(dir, SUGGEST, { env, reject: true });

  const reasons = Object.entries(TOUCHED).flatMap(([what, names]) =>
    names.map((name) => [name, expect.stringContaining(`touch ${what}`)]),
  );
  expect(fs.readFileSync(log, 'utf8').match(/DROP[a-z]+/i)?.[0]).toBeUndefined();
  expect(outcomes(dir, stdout)).toMatchObject({ ...Object.fromEntries(reasons), isLarge: 'tested' });
});

const SECRETS = Object.fromEntries(
  ['env', 'dotenv', 'loaded', 'define', 'json', 'module', 'outside', 'password'].map((name) => [
    name,
    `K${createHash('md5').update(name).digest('hex').slice(0, 15)}`,
  ]),
);
const backwards = (text) => [...text].reverse().join('');

/** The names of the secrets of which any output has a part, forwards or backwards. */
function leaked(dir, printed) {
  const files = ['test', 'reports', 'node_modules/.cache'].flatMap((folder) =>
    fs.readdirSync(path.join(dir, folder), { recursive: true }).map((file) => path.join(dir, folder, file)),
  );
  const all =
    printed + files.map((file) => (fs.statSync(file).isFile() ? fs.readFileSync(file, 'utf8') : '')).join('\n');
  return Object.keys(SECRETS).filter((name) =>
    [SECRETS[name], backwards(SECRETS[name])].some((form) => all.includes(form.slice(0, 7))),
  );
}

test('nothing that is made from a secret is suggested, and the code around it still gets its tests', async () => {
  const outside = scratchFolder();
  writeFiles(outside, { login: SECRETS.outside });
  const dir = makeProject({
    ...asPackage(
      'signer',
      "const key = process.env.API_TOKEN;\nexport const sign = () => [...key].reverse().join('');\n",
    ),
    '.gitignore': '.env\n*.local.*\nreports\n',
    '.env': `# Mine\r\nexport VITE_GREETING="${SECRETS.dotenv}"\r\nLOADED=${SECRETS.loaded}\r\n`,
    'keys.local.json': JSON.stringify({ login: SECRETS.json }),
    'keys.local.js': `export const login = '${SECRETS.module}';\n`,
    'setup.js': "import 'signer';\nprocess.loadEnvFile();\n",
    'vitest.config.js': `const define = { __BUILD__: JSON.stringify([...process.env.BUILD_KEY].reverse().join('')) };
export default { define, test: { setupFiles: ['setup.js'] } };
`,
    'src/client.js': `import fs from 'node:fs';
import { sign } from 'signer';
import keys from '../keys.local.json';
import { login } from '../keys.local.js';
import { backwards } from 'text';
const token = process.env.API_TOKEN;
const mounted = fs.readFileSync(process.env.MOUNTED, 'utf8');
export const direct = (size) => (size > 1 ? token : token + token);
export const derived = (size) => backwards(token) + (size > 1);
export const fromEnvFile = (size) => backwards(import.meta.env.VITE_GREETING) + (size > 1);
export const fromLoaded = (size) => backwards(process.env.LOADED) + (size > 1);
export const fromDefine = (size) => __BUILD__ + (size > 1);
export const fromJson = (size) => backwards(keys.login) + (size > 1);
export const fromModule = (size) => backwards(login) + (size > 1);
export const fromOutside = (size) => backwards(mounted) + (size > 1);
export const fromPackage = (size) => sign() + (size > 1);
export const fromAddress = (size) => backwards(new URL(process.env.DATABASE_URL).password) + (size > 1);
export const onlyInMutant = (size) => (size > 1 ? backwards(token) : 'none');
export const headers = (size) => ({ token, isLarge: size > 1 });
export const label = (text, size) => text + (size > 1);
export const isStrict = (size) => process.env.NODE_ENV === 'test' && process.env.STRICT === '1' && size > 1;
`,
    ...asPackage('text', `export const backwards = ${backwards};\n`),
    'test/client.test.js': `import { backwards } from 'text';
import { expect, test } from 'vitest';
import { label } from '../src/client.js';
test('labels ' + process.env.API_TOKEN, () => expect(label(backwards(process.env.API_TOKEN), 5)).toMatch(/true$/));
`,
    'test-architect.config.json': '{ "sources": ["src/**"] }',
  });
  const env = {
    API_TOKEN: SECRETS.env,
    BUILD_KEY: SECRETS.define,
    DATABASE_URL: `postgres://shop:${SECRETS.password}@localhost:5432/orders`,
    MOUNTED: path.join(outside, 'login'),
    STRICT: '1',
  };

  const { stdout, stderr } = await cli(dir, SUGGEST, { env, reject: true });

  const dependent = [
    'direct',
    'derived',
    'fromEnvFile',
    'fromLoaded',
    'fromDefine',
    'fromJson',
    'fromModule',
    'fromOutside',
    'fromPackage',
    'fromAddress',
  ];
  expect(leaked(dir, stdout + stderr)).toEqual([]);
  expect(outcomes(dir, stdout)).toMatchObject({
    ...Object.fromEntries(
      dependent.map((name) => [name, expect.stringContaining('a value from the environment or a private file')]),
    ),
    headers: 'tested',
    label: 'tested',
    isStrict: 'tested',
  });
});

test('a review repeats no secret from a title, a failure or a comparison', async () => {
  const dir = makeProject({
    '.env': `VITE_GREETING=${SECRETS.dotenv}${SECRETS.dotenv}\n`,
    'src/door.js': 'export const opens = (code) => code > 10;\n',
    'test/door.test.js': `import { expect, test } from 'vitest';
import { opens } from '../src/door.js';
test('opens for ' + process.env.API_TOKEN, () => expect(opens(Number(process.env.DOOR_PIN))).toBe(true));
test('greets', () => expect('Good morning, dear ' + import.meta.env.VITE_GREETING).toBe('Hello'));
`,
  });

  const { stdout, stderr } = await cli(dir, ['--format', 'json', '--workers', '1'], {
    env: { API_TOKEN: SECRETS.env, DOOR_PIN: '86420975' },
  });

  expect(leaked(dir, stdout + stderr)).toEqual([]);
  expect(stdout).not.toContain('86420975');
  expect(stdout).toContain("expected 'Good morning, dear <secret>…' to be 'Hello'");
});
