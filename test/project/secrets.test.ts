import { createHash } from 'node:crypto';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findSecrets } from '../../src/project/secrets.js';
import { scratchFolder, writeFiles } from '../support/project.js';

const TOKEN = 'Zk81mQ7xLp42vNw9Rt';

function redactor(files, env = {}, project = '') {
  const root = scratchFolder();
  writeFiles(root, {
    '.git/HEAD': '',
    '.gitignore': '*.local.*\n',
    [path.join(project, 'package.json')]: '{}',
    ...files,
  });
  return findSecrets(path.join(root, project), env).redact;
}

test.each([
  ['.env', `\uFEFFexport GREETING="${TOKEN}" # mine\r\nOTHER=1\r\n`],
  ['.env.local', Buffer.from(`\uFEFFGREETING=${TOKEN}\r\n`, 'utf16le')],
  ['.env.test', Buffer.from(`# contraseña\nGREETING=${TOKEN}\n`, 'latin1')],
  ['.env.production', `A='${TOKEN}'\nA=1\n`],
  ['.npmrc', `//registry.example/:_authToken=${TOKEN}\n`],
  ['.netrc', `machine example login me password ${TOKEN}\n`],
  ['aws/credentials', `[default]\naws_secret_access_key = ${TOKEN}\n[other]\naws_secret_access_key = none\n`],
  ['keys/service-account.json', JSON.stringify({ account: { private_key: TOKEN } })],
  ['keys/server.pem', `-----BEGIN PRIVATE KEY-----\nAAAA\n${TOKEN}\n-----END PRIVATE KEY-----\n`],
  ['secrets/db', `${TOKEN}\n`],
  ['config.local.yaml', `db:\n  login: ${TOKEN}\n`],
  ['config.local.js', `export default { login: '${TOKEN}' };\n`],
])('takes out a value of %s, also from a project below it', (file, text) => {
  expect(redactor({ [file]: text }, {}, 'packages/shop')(`got ${TOKEN}.`)).toBe('got <secret>.');
});

test.each([
  ['cut short', `expected 'Bearer ${TOKEN.slice(0, 4)}…' to be`, "expected 'Bearer <secret>…' to be"],
  ['without its start', `${TOKEN.slice(6)} failed`, '<secret> failed'],
  ['in upper case', `(${TOKEN.toUpperCase()})`, '(<secret>)'],
  ['inside a word', `a${TOKEN}b a${TOKEN}b`, 'a<secret>b a<secret>b'],
  ['in base64', `Basic ${btoa(`me:${TOKEN}`)}`, 'Basic bWU6<secret>'],
  ['hashed', `got ${createHash('sha256').update(TOKEN).digest('hex')}`, 'got <secret>'],
  ['that is the password of an address', 'no user with p@ss7', 'no user with <secret>'],
  ['that is a short number', 'expected 4711 to be 47110', 'expected <secret> to be 47110'],
])('takes out a secret %s', (_, text, expected) => {
  const env = { ANY_NAME: TOKEN, DATABASE_URL: 'postgres://shop:p%40ss7@localhost/orders', CARD_PIN: '4711' };

  expect(redactor({}, env)(text)).toBe(expected);
});

test.each([
  ['in another case', 'Tangerine42', (value) => value.toLowerCase()],
  ['escaped as JSON', String.raw`Rq'7"w\k`, (value) => JSON.stringify(value).slice(1, -1)],
  ['escaped in single quotes', String.raw`Rq'7"w\k`, (value) => value.replace(/['\\]/g, '\\$&')],
])('takes out a short password %s', (_, PASSWORD, printed) => {
  expect(redactor({}, { PASSWORD })(`got (${printed(PASSWORD)})`)).toBe('got (<secret>)');
});

test('takes out a value of a file in a Windows code page as a program reads it', () => {
  const saved = Buffer.from('PASSWORD=año1', 'latin1');

  expect(redactor({ '.env': saved })(`got ${saved.toString()}`)).toBe('got PASSWORD=<secret>');
});

test('leaves alone what is plainly no secret, or is in the code anyway', () => {
  const env = {
    NODE_ENV: 'production',
    USE_TOKEN: 'true',
    TOKEN_TTL: '3600',
    AWS_REGION: 'eu-west-1',
    AUTH_URL: 'https://login.example.com/start',
    GITHUB_SHA: '03cf0b9abbbe5f203ea63',
    DATABASE_URL: `postgres://shop:${TOKEN}@localhost/orders`,
    SESSION_SECRET: 'my-connection-Xq83nD',
    API_KEY: 'dummy-Key-4242x',
  };
  const files = {
    'a.test.js': "test('refuses dummy-Key-4242x');",
    '.env.example': 'TOKEN=replace_me_9X8y7z',
    'results.local.json': '{ "error": "AssertionError: expected 1 to be 2", "file": "src/orderTotal.ts" }',
  };
  const text = `production true 3600 eu-west-1 ${env.AUTH_URL} ${env.GITHUB_SHA}: no connection to postgres at localhost/orders,
    refuses dummy-Key-4242x, replace_me_9X8y7z, AssertionError: expected 1 to be 2 at src/orderTotal.ts`;

  expect(redactor(files, env)(text)).toBe(text);
});

test('does not take a secret for public because an earlier suggestion holds it', () => {
  const files = {
    'a.suggested.test.js': `// Suggested by test-architect. These tests\nexpect(key()).toBe('${TOKEN}');`,
  };

  expect(redactor(files, { TOKEN })(TOKEN)).toBe('<secret>');
});

test('leaves the folders of a search path alone, unless the list holds something else', () => {
  const folder = path.join(scratchFolder(), 'Qx7Lp42v');
  writeFiles(folder, { 'plugin.js': '' });
  const redacted = (...list) => redactor({}, { PLUGINS: list.join(path.delimiter) })(`wrote ${folder}`);

  expect([redacted('', folder), redacted(TOKEN, folder)]).toEqual([`wrote ${folder}`, 'wrote <secret>']);
});
