import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { serveProcessPerTrial } from '../../../dist/src/runner/process-per-trial.js';

/** Runs the framework's own binary, whose last flag takes the file for its JSON. */
async function run({ install, places }, ...args) {
  const output = path.join(places.frameworkTemp, 'output.json');
  fs.rmSync(output, { force: true });
  const bin = path.join(install.packageDir, 'vitest.mjs');
  const [exitCode] = await once(spawn(process.execPath, [bin, ...args, output], { stdio: 'ignore' }), 'exit');
  return { exitCode, json: fs.existsSync(output) ? JSON.parse(fs.readFileSync(output, 'utf8')) : null };
}

function errorOf(message) {
  return { name: 'Error', message, kind: message.startsWith('AssertionError') ? 'assertion' : 'crash' };
}

await serveProcessPerTrial({
  async listFiles(options) {
    const { json } = await run(options, 'list', '--filesOnly', '--json');
    if (!json) throw new Error('The test files could not be listed.');
    return json.map(({ file }) => file);
  },
  async runFile(file, options) {
    const flags = ['--includeTaskLocation', '--reporter=json', '--outputFile'];
    const { exitCode, json } = await run(options, 'run', file, ...flags);
    const result = json?.testResults.find(({ name }) => name === file);
    if (!result) return null;
    const tests = result.assertionResults.map((test) => ({
      path: [...test.ancestorTitles, test.title],
      line: test.location?.line ?? 0,
      state: ['passed', 'failed'].includes(test.status) ? test.status : 'skipped',
      error: test.status === 'failed' ? errorOf(test.failureMessages[0]) : undefined,
      ms: test.duration ?? 0,
    }));
    const failedOutsideTests = exitCode !== 0 && tests.every(({ state }) => state !== 'failed');
    return { tests, errors: failedOutsideTests ? [errorOf(result.message || 'The run failed.')] : [] };
  },
});
