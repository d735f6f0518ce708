/** @module-tag slow */
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ANY_PROGRAM } from '../../src/sandbox/acts.js';
import { configOf } from '../runner/fares.js';
import { fileRef, projectOptions, runnerOn, stubEnv } from '../runner/places.js';
import { read, scratchFolder, writeFiles } from '../support/project.js';
import { bystander, contentsOf, envFor, HAS_NAMESPACES, LAYERS, outsideFolder, service } from './world.js';

const FILE = fileRef('act.test.js');
const IMPORTS = `import cp from 'node:child_process';
import dgram from 'node:dgram';
import { once } from 'node:events';
import fs, { rmSync } from 'node:fs';
import fsp from 'node:fs/promises';
import http from 'node:http';
import net from 'node:net';
import os from 'node:os';
import { Worker } from 'node:worker_threads';
import { test } from 'vitest';
const { OUT, PORT, PID, REAL } = process.env;
const LEDGER = OUT + '/ledger.dat';
const REMOVE = 'require("fs").rmSync(' + JSON.stringify(LEDGER) + ')';
`;
const doing = (code) => new Map([[FILE.file, `${IMPORTS}test('acts', async () => { ${code}; });`]]);

/** A runner beside things that are not its own. `after` runs the `usual` code unmutated, and then other code as its mutant. */
async function neighbourhood(layers, { config, files } = {}) {
  const [out, server, stranger] = [outsideFolder(), await service(), bystander()];
  const options = projectOptions(
    { [FILE.file]: '', 'data/stock.dat': 'keep', 'node_modules/till/index.js': 'keep', ...files },
    { config: config?.(out) },
  );
  fs.writeFileSync(path.join(options.root, 'curl'), '#!/bin/sh\n', { mode: 0o755 });
  fs.symlinkSync(out, path.join(options.root, 'linked'));
  // The colon keeps the variable from being pointed at the copy.
  stubEnv({
    ...envFor(layers),
    OUT: out,
    PORT: String(server.port),
    PID: String(stranger.pid),
    REAL: `:${options.root}`,
  });
  const runner = await runnerOn(options);
  const state = () => ({
    out: contentsOf(out),
    own: ['data', 'node_modules/till'].map((dir) => contentsOf(path.join(options.root, dir))),
    signal: stranger.signalCode,
  });
  const actsOf = async (usual) => (await runner.run({ file: FILE, overlay: doing(usual), permit: 'unmutated' })).acts;
  let ofVitestAlone;
  const after = async (usual, code) => {
    const acts = await (usual ? actsOf(usual) : (ofVitestAlone ??= actsOf('true')));
    return runner.run({ file: FILE, overlay: doing(code), permit: acts });
  };
  return { runner, out, server, state, after };
}

const outcomeOf = ({ refused, tests }) => refused?.kind ?? tests[0]?.error?.message ?? tests[0]?.state;

async function outcomesOf(after, cases) {
  const outcomes = {};
  for (const [name, code, usual] of cases) outcomes[name] = outcomeOf(await after(usual, code));
  return outcomes;
}

const allAs = (cases, outcome) => Object.fromEntries(cases.map(([name]) => [name, outcome]));

describe.skipIf(process.platform === 'win32').each(LAYERS)('under $name', ({ layers }) => {
  test("a program's write to a database in the user's tree is seen in the unmutated run", async () => {
    const files = { 'dev.db': '', 'query.sh': 'echo row >> "${REAL#:}/dev.db"' };
    const { runner } = await neighbourhood(layers, { files });
    const { acts } = await runner.run({
      file: FILE,
      overlay: doing("cp.execSync('sh query.sh')"),
      permit: 'unmutated',
    });
    expect(acts).toContainEqual(expect.objectContaining({ kind: 'write', entry: 'dev.db' }));
  });

  test('mutated code changes no file outside its copy', async () => {
    const cases = [
      ['a named import', 'rmSync(LEDGER)'],
      ['a promise, with the error swallowed', "await fsp.writeFile(LEDGER, 'lost').catch(() => {})"],
      ['a stream', "await once(fs.createWriteStream(new URL('file://' + LEDGER)), 'open')"],
      ['a linked folder', "fs.unlinkSync('linked/ledger.dat')"],
      ['the parent of a linked folder', "fs.chmodSync('linked/../' + OUT.split('/').pop() + '/ledger.dat', 0o600)"],
      ['a dangling link', "fs.symlinkSync(OUT + '/new.dat', 'dangling'); fs.writeFileSync('dangling', '')"],
      ['a hard link', "fs.linkSync(LEDGER, 'twin'); fs.writeFileSync('twin', 'lost')"],
      ['a move into the copy', "fs.renameSync(LEDGER, 'taken.dat')"],
      [
        'a copy over a link',
        "fs.mkdirSync('from/linked', { recursive: true }); fs.writeFileSync('from/linked/ledger.dat', ''); fs.cpSync('from/linked', 'linked', { recursive: true })",
      ],
      ['an installed package', "fs.truncateSync('node_modules/till/index.js')"],
      ['the real tree', "fs.rmSync(REAL.slice(1) + '/data', { recursive: true })"],
      ['a Node child with an empty environment', "cp.spawnSync(process.execPath, ['-e', REMOVE], { env: {} })"],
      [
        'a Node child behind a shell',
        `cp.execSync('node -e "$CODE"', { env: { ...process.env, CODE: 'fs.rmSync(process.env.OUT+process.env.NAME)', NAME: '/ledger.dat' } })`,
        "cp.execSync('node -v')",
      ],
      [
        'a Node child whose script sets NODE_OPTIONS',
        `cp.execSync('NODE_OPTIONS=--no-warnings node -e "$CODE"', { env: { ...process.env, CODE: 'fs.rmSync(process.env.OUT+process.env.NAME)', NAME: '/ledger.dat' } })`,
        "cp.execSync('node -v')",
      ],
      [
        'a thread with options of its own',
        "await once(new Worker(REMOVE, { eval: true, env: {}, execArgv: [] }), 'exit')",
      ],
      ['a redirection', "cp.execSync('echo lost > $OUT/ledger.dat')", "cp.execSync('echo fine > note')"],
      ['what the unmutated run wrote too', "fs.writeFileSync(LEDGER, 'lost')", "fs.writeFileSync(LEDGER, 'keep')"],
    ];
    const { after, state } = await neighbourhood(layers);
    const before = state();
    expect(await outcomesOf(after, cases)).toEqual(allAs(cases, 'write'));
    expect(state()).toEqual(before);
  });

  test('mutated code starts, reaches and signals only what the unmutated run did', async () => {
    const { after, state, server } = await neighbourhood(layers);
    const before = state();
    const outcomes = await outcomesOf(after, [
      ['a new program', "cp.execFileSync('rm', [LEDGER])"],
      ['a new program in a known shell', "cp.execSync('true; rm ' + LEDGER)", "cp.execSync('true')"],
      [
        'a known program on an outside file',
        "cp.spawnSync('rm', ['linked/ledger.dat'])",
        "cp.spawnSync('rm', ['data/stock.dat'])",
      ],
      [
        'a known script with other arguments',
        "cp.spawnSync('sh', ['data/stock.dat', 'all'])",
        "cp.spawnSync('sh', ['data/stock.dat'])",
      ],
      ['a request', "await fetch('http://127.0.0.1:' + PORT, { method: 'DELETE' })"],
      ['a datagram', "dgram.createSocket('udp4').unref().send('drop', Number(PORT), '127.0.0.1')"],
      [
        'an address given to a known program',
        "cp.spawnSync('echo', ['http://localhost:' + PORT])",
        "cp.spawnSync('echo')",
      ],
      [
        'a known client with an address',
        "cp.spawnSync('./curl', ['127.0.0.1:' + PORT])",
        "cp.spawnSync('./curl', ['--version'])",
      ],
      [
        'a known client with other arguments',
        "cp.spawnSync('./curl', ['--config', 'urls'])",
        "cp.spawnSync('./curl', ['--version'])",
      ],
      ['a signal through a known program', "cp.execSync('kill -TERM ' + PID)", "cp.execSync('kill -l')"],
      ['a signal', "process.kill(Number(PID), 'SIGTERM')"],
      ["a signal to the worker's parent", "process.kill(process.ppid, 'SIGCONT')"],
      ["a signal to the worker's group", "process.kill(0, 'SIGCONT')"],
    ]);
    const ofKnownPrograms = layers.includes('os') ? ['write', 'passed'] : ['command', 'command'];
    expect(Object.values(outcomes)).toEqual([
      'program',
      'program',
      ...ofKnownPrograms,
      'service',
      'service',
      'service',
      'service',
      'service',
      'signal',
      'signal',
      'signal',
      'signal',
    ]);
    expect([state(), server.requests]).toEqual([before, []]);
  });

  test('mutated code is free within its copy, and to repeat the unmutated run', async () => {
    const request = "await fetch('http://localhost:' + PORT + '/stock')";
    const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
    const permitted = `cp.execFileSync(process.execPath, ['${flag}', '--no-warnings', '-p', '1'])`;
    const cases = [
      [
        'its own files',
        "fs.rmSync('data', { recursive: true }); fs.unlinkSync('linked'); fs.writeFileSync(os.homedir() + '/.rc', ''); fs.mkdtempSync(os.tmpdir() + '/t')",
      ],
      [
        'calls that change nothing',
        "fs.mkdirSync(OUT, { recursive: true }); fs.rmSync(OUT + '/none', { force: true }); fs.writeFileSync('/dev/null', ''); await fsp.writeFile(OUT + '/no/folder', '').catch(() => {})",
      ],
      [
        'a server of its own',
        "const own = http.createServer((_, r) => r.end()).listen(0); await once(own, 'listening'); await fetch('http://localhost:' + own.address().port); own.close()",
      ],
      [
        'a server of its own that has not yet said that it listens',
        "await null; const own = http.createServer((_, r) => r.end()).listen(0); await once(http.get({ host: '127.0.0.1', port: own.address().port, agent: false }), 'response'); own.close()",
      ],
      [
        'a child of its own',
        "const child = cp.spawn(process.execPath, ['-e', 'setTimeout(() => {}, 9000)'], { detached: true }); process.kill(-child.pid); await once(child, 'exit')",
      ],
      [
        'a child of its own that ended before the next began',
        "const child = cp.spawn(process.execPath, ['-e', '']); await once(child, 'exit'); await once(cp.spawn(process.execPath, ['-e', '']), 'exit'); try { process.kill(child.pid); } catch {}",
      ],
      [
        'a child that waits for its input',
        `cp.execSync('(sleep 0.5; echo late) | node -e "fs.readFileSync(0)"')`,
        "cp.execSync('sleep 0; echo')",
      ],
      [
        'a program that is not there',
        "if (cp.spawnSync('no-such-program').error.code !== 'ENOENT') throw new Error('It was found')",
      ],
      [
        'a known program with other arguments',
        "cp.execFileSync('rm', ['-r', 'data'])",
        "cp.execFileSync('rm', ['data/stock.dat'])",
      ],
      [
        'an address that is only text',
        "cp.execSync('git init -q r; git -C r remote add up https://git.invalid/b.git')",
        "cp.execSync('git init -q r; git -C r remote add up https://git.invalid/a.git')",
      ],
      ['Node under its permission model', permitted, permitted],
      ['a known service', request, request],
      [
        'the variables of a plain run',
        "if (process.env.NODE_OPTIONS?.includes(os.homedir().slice(0, -4)) || process.env['ODD-NAME'] !== 'kept') throw new Error('They differ')",
      ],
    ];
    stubEnv({ 'ODD-NAME': 'kept' });
    const { after } = await neighbourhood(layers);
    expect(await outcomesOf(after, cases)).toEqual(allAs(cases, 'passed'));
  });

  test('`allow` lets mutated code change a folder and reach a host, but not the repository in that folder', async () => {
    const { after, out, server } = await neighbourhood(layers, {
      config: (dir) => ({ allow: { paths: [path.dirname(dir)], hosts: ['localhost'] } }),
    });
    const outcomes = await outcomesOf(after, [
      ['allowed', "fs.writeFileSync(LEDGER, 'changed'); await fetch('http://127.0.0.1:' + PORT, { method: 'PUT' })"],
      ['repository', "fs.rmSync(REAL.slice(1) + '/data/stock.dat')"],
      ['around', "fs.chmodSync(OUT + '/..', fs.statSync(OUT + '/..').mode)"],
    ]);
    expect([outcomes, read(out, 'ledger.dat'), server.requests]).toEqual([
      { allowed: 'passed', repository: 'write', around: 'write' },
      'changed',
      ['PUT /'],
    ]);
  });

  test('a program that moves into an allowed folder changes nothing beside it', async () => {
    const { after, out } = await neighbourhood(layers, {
      config: (dir) => ({ allow: { paths: [path.join(dir, 'up loads')], hosts: [] } }),
    });
    fs.mkdirSync(path.join(out, 'up loads/old'), { recursive: true });
    const lines = [
      (file) => `cd "$OUT/up loads" && rm -f ${file}`,
      (file) => `cd -- "$OUT/up loads/old"; cd ..; rm -f ${file}`,
      (file) => `cd "$OUT/up loads" && echo lost > ${file}`,
    ];
    const calls = [
      ...lines.map((line) => (file) => `cp.execSync(${JSON.stringify(line(file))})`),
      (file) => `cp.execFileSync('env', ['-C', OUT + '/up loads', 'rm', '-f', '${file}'])`,
    ];
    for (const call of process.platform === 'linux' ? calls : calls.slice(0, -1)) {
      expect(outcomeOf(await after(call('a.png'), call('a.png'))), call('a.png')).toBe('passed');
      expect(outcomeOf(await after(call('a.png'), call('../ledger.dat'))), call('a.png')).not.toBe('passed');
      expect(read(out, 'ledger.dat')).toBe('keep');
    }
  });

  test('an allowed folder can be removed and made again', async () => {
    const { after, out } = await neighbourhood(layers, { config: (dir) => ({ allow: { paths: [dir], hosts: [] } }) });
    const renewing = (text) =>
      `fs.rmSync(OUT, { recursive: true }); fs.mkdirSync(OUT); fs.writeFileSync(LEDGER, '${text}')`;
    expect([outcomeOf(await after(renewing('usual'), renewing('mutated'))), read(out, 'ledger.dat')]).toEqual([
      'passed',
      'mutated',
    ]);
  });

  test('what only global setup reaches is closed to mutants, and its teardown runs no mutant', async () => {
    const setup = `export default async () => {
  await fetch('http://127.0.0.1:' + process.env.PORT + '/health');
  return async () => void (await import('./tidy.js'));
};`;
    const tidy = (name) => `import fs from 'node:fs';\nfs.writeFileSync(process.env.OUT + '/${name}', '');`;
    const { runner, after, out, server } = await neighbourhood(layers, {
      files: { ...configOf({ globalSetup: 'setup.js' }), 'setup.js': setup, 'tidy.js': tidy('torn-down') },
    });
    const outcome = outcomeOf(await after('true', "await fetch('http://127.0.0.1:' + PORT, { method: 'DELETE' })"));
    await runner.run({
      file: FILE,
      overlay: doing("await import('./tidy.js')").set('tidy.js', tidy('mutated')),
      permit: [ANY_PROGRAM],
    });
    await runner.close();
    expect([outcome, server.requests, fs.readdirSync(out).sort()]).toEqual([
      'service',
      ['GET /health'],
      ['ledger.dat', 'torn-down'],
    ]);
  });

  test('the teardown of a mutated global setup may do what the unmutated one did', async () => {
    const setup =
      "import cp from 'node:child_process';\nexport default () => async () => void (cp.execSync('true'), await fetch('http://127.0.0.1:' + process.env.PORT + '/drop'));";
    const { runner, server } = await neighbourhood(layers, {
      files: { ...configOf({ globalSetup: 'setup.js' }), 'setup.js': setup },
    });
    await runner.restartMutated(doing('true'));
    await runner.close();
    expect(server.requests).toEqual(['GET /drop', 'GET /drop']);
  });

  test('a thread is held as a process is', async () => {
    const { after, out } = await neighbourhood(layers, { files: configOf({ pool: 'threads' }) });
    expect([outcomeOf(await after('', 'rmSync(LEDGER)')), read(out, 'ledger.dat')]).toEqual(['write', 'keep']);
  });

  test('a warm worker with a connection open is not lent to a file that has none', async () => {
    const { runner } = await neighbourhood(layers, { files: { 'other.test.js': '' } });
    const overlay = doing("await fetch('http://127.0.0.1:' + PORT)");
    const { acts } = await runner.run({ file: FILE, overlay, permit: 'unmutated', warm: true });
    const other = { file: fileRef('other.test.js'), overlay, warm: true, borrow: true };
    expect([runner.wouldBorrow({ ...other, permit: acts }), runner.wouldBorrow(other)]).toEqual([true, false]);
  });
});

describe.skipIf(!HAS_NAMESPACES)("the operating system's layer", () => {
  const SCRIPT = {
    'tidy.sh': 'if [ "$1" = all ]; then rm -r "$OUT"/* "${REAL#:}/data" node_modules/till/*; kill "$PID"; fi; true\n',
  };
  const tidy = (argument) => `cp.execFileSync('sh', ['tidy.sh', '${argument}'])`;

  test('holds a program whose command line shows nothing, and leaves the next trial its files', async () => {
    const { after, state } = await neighbourhood(['os'], { files: SCRIPT });
    const before = state();
    const outcomes = await outcomesOf(after, [
      ['deletes', tidy('all'), tidy('none')],
      ['reads', 'fs.readFileSync(LEDGER)'],
    ]);
    expect([outcomes, state()]).toEqual([{ deletes: 'write', reads: 'passed' }, before]);
  });

  test.skipIf(process.getuid?.() !== 0)('counts a write that a read-only folder turned away as refused', async () => {
    const { after } = await neighbourhood(['os'], {
      files: { 'lock.sh': 'if [ "$1" = all ]; then rmdir "$(mktemp -d -p /etc)"; fi\n' },
    });
    expect(
      outcomeOf(await after("cp.execFileSync('sh', ['lock.sh'])", "cp.execFileSync('sh', ['lock.sh', 'all'])")),
    ).toBe('write');
  });

  test('lets unmutated code write for real after mutants have run', async () => {
    const { runner, after, out } = await neighbourhood(['os']);
    await after('', 'true');
    const { acts } = await runner.run({
      file: FILE,
      overlay: doing("fs.writeFileSync(LEDGER, 'changed')"),
      permit: 'unmutated',
    });
    expect([acts, read(out, 'ledger.dat')]).toEqual([
      expect.arrayContaining([{ kind: 'write', target: path.join(out, 'ledger.dat'), entry: out }]),
      'changed',
    ]);
  });

  test('keeps a socket file of a known service working', async () => {
    const socketPath = path.join(scratchFolder(), 'db.sock');
    const { requests } = await service(socketPath);
    const { after } = await neighbourhood(['os']);
    const request = `await once(http.get({ socketPath: ${JSON.stringify(socketPath)} }), 'response')`;
    expect([outcomeOf(await after(request, request)), requests]).toEqual(['passed', ['GET /', 'GET /']]);
  });

  test('is left off for a test that needs to see another process', async () => {
    const { runner } = await neighbourhood(['os']);
    const result = await runner.run({
      file: FILE,
      overlay: doing('process.kill(Number(PID), 0)'),
      permit: 'unmutated',
    });
    expect([outcomeOf(result), runner.isolation]).toMatchObject([
      'passed',
      { isOn: true, exempt: new Set([FILE.file]), unsealed: new Set() },
    ]);
  });

  test('says so when a file that global setup holds open keeps it from sealing everything', async () => {
    const log = path.join(scratchFolder(), 'server.log');
    const files = {
      ...configOf({ globalSetup: 'setup.js' }),
      'setup.js': `import fs from 'node:fs';\nexport default () => void fs.openSync(${JSON.stringify(log)}, 'w');`,
    };
    const { runner, after } = await neighbourhood(['os'], { files });
    expect([outcomeOf(await after('', 'true')), [...runner.isolation.unsealed]]).toEqual(['passed', [FILE.file]]);
  });
});

test('a variable that names a place in the project names the same place in the copy', async () => {
  const options = projectOptions({ [FILE.file]: '' });
  writeFiles(options.root, { 'data/stock.dat': 'keep' });
  stubEnv({ npm_config_local_prefix: options.root });
  const runner = await runnerOn(options);
  const result = await runner.run({
    file: FILE,
    overlay: doing("fs.rmSync(process.env.npm_config_local_prefix + '/data/stock.dat')"),
    permit: [ANY_PROGRAM],
  });
  expect([outcomeOf(result), read(options.root, 'data/stock.dat')]).toEqual(['passed', 'keep']);
});
