import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { execa, execaSync } from 'execa';
import { stableHash } from '../../dist/src/model/stable-hash.js';
import { cacheFolder } from '../../dist/src/review/cache/open-cache.js';
import { seal } from '../../dist/src/review/cache/results-file.js';
import { residentMemoryMb } from '../../dist/src/runner/watchdog.js';
import { buildProject } from '../build-project.mjs';
import { inRepo, plainRun, review, WORKERS } from './timed.mjs';

const ROUNDS = 3;
const SAVES = 200;
const SAVES_A_FIGURE = 25;
/** An empty cache, and one that the saves fill to its limit. */
const RESULTS_AT_START = [0, 190_000];
const MOVED = /left in |nothing more caught/;
const SETTLED = /^(APPROVED|IMPROVE|NO DECISION),|^Watching/;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const mostCommon = (values) =>
  values.toSorted((a, b) => values.filter((each) => each === b).length - values.filter((each) => each === a).length)[0];

/** `save` writes a file, and gives the seconds until the first verdict and until the review is over. */
function startWatching(dir, source) {
  const args = [inRepo('dist/src/cli/main.js'), source, '--watch', '--workers', String(WORKERS)];
  const child = execa(process.execPath, args, { cwd: dir, reject: false, stderr: 'ignore', buffer: false });
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function settled() {
    const started = process.hrtime.bigint();
    const seconds = () => Number(process.hrtime.bigint() - started) / 1e9;
    let first;
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (MOVED.test(line.value)) first ??= seconds();
      if (SETTLED.test(line.value)) return { first, whole: seconds() };
    }
    throw new Error('The watcher ended.');
  }
  return {
    settled,
    save: (file, text) => (fs.writeFileSync(path.join(dir, file), text), settled()),
    memoryMb: () => residentMemoryMb(child.pid),
    stop: () => (child.kill('SIGINT'), child),
  };
}

/** Each round saves another text, so that no answer comes from the cache. */
async function measure(watcher, dir, { mutations }, source) {
  const own = mutations.filter(({ file_path }) => file_path === source);
  const killer = mostCommon(own.flatMap(({ killed_by: by }) => (by?.test ? by.file_path : [])));
  const [tests, code] = [killer, source].map((file) => fs.readFileSync(path.join(dir, file), 'utf8'));
  const bodies = own.filter(({ family, original }) => family === 'body' && original.startsWith('{\n'));
  const { original } = bodies.findLast(({ status }) => status === 'killed');
  const [afterTest, afterEdit] = [[], []];
  for (let round = 1; round <= ROUNDS; round++) {
    // The last tests of the file are skipped, and then written anew.
    const from = tests.lastIndexOf('\n', tests.length * 0.7);
    const rest = tests.slice(from).replace(/^(\s*(?:it|test))\(/gm, '$1.skip(');
    await watcher.save(killer, `${tests.slice(0, from)}${rest}// ${round}\n`);
    afterTest.push(await watcher.save(killer, `${tests}// ${round}\n`));
    const edited = original.replace('{', `{ if (Date.now() < ${round}) throw new Error('Too early');`);
    afterEdit.push(
      await watcher.save(
        source,
        code.replace(original, () => edited),
      ),
    );
  }
  return { 'a new test': afterTest, 'an edited function': afterEdit };
}

/** `--watch` on the source with the most mutants, against a plain run of the whole suite. */
export async function watchCost(names) {
  for (const name of names) {
    const dir = buildProject(name);
    fs.rmSync(path.join(dir, 'node_modules/.cache/test-architect'), { recursive: true, force: true });
    const plain = median([await plainRun(dir), await plainRun(dir), await plainRun(dir)].map(({ wall }) => wall));
    const { report: whole } = await review(dir, '--depth', 'quick');
    const source = mostCommon(whole.mutations.map(({ file_path }) => file_path));
    const watcher = startWatching(dir, source);
    console.log(`\n${name}, ${source}: a plain run takes ${plain.toFixed(1)} s`);
    try {
      await watcher.settled();
      const report = JSON.parse(fs.readFileSync(path.join(dir, 'reports/test-architect/report.json'), 'utf8'));
      for (const [saved, times] of Object.entries(await measure(watcher, dir, report, source))) {
        const [first, all] = [
          median(times.map(({ first, whole }) => first ?? whole)),
          median(times.map(({ whole }) => whole)),
        ];
        const shown = (seconds) => `${seconds.toFixed(1)} s (${(seconds / plain).toFixed(2)} plain runs)`;
        console.log(`  ${saved}: first verdict after ${shown(first)}, whole review after ${shown(all)}`);
      }
    } finally {
      await watcher.stop();
      execaSync('git', ['checkout', '--', '.'], { cwd: dir });
    }
  }
}

/** The memory of `--watch` and its workers, as the source and the tests of the strong example are saved in turn. */
export async function watchMemory() {
  for (const results of RESULTS_AT_START) await memoryFrom(results);
}

async function memoryFrom(results) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'test-architect-saves-'));
  const files = ['src/shipping.ts', 'test/shipping.test.ts'];
  for (const file of [...files, 'package.json', 'vitest.config.ts'])
    fs.cpSync(inRepo(`examples/strong/${file}`), path.join(dir, file));
  fs.symlinkSync(inRepo('node_modules'), path.join(dir, 'node_modules'), 'junction');
  const texts = files.map((file) => fs.readFileSync(path.join(dir, file), 'utf8'));
  // The linked node_modules holds the cache of earlier runs, which would count towards this one's memory.
  process.env.TEST_ARCHITECT_CACHE_DIR = path.join(dir, '.cache');
  const lines = Array.from({ length: results }, (_, n) =>
    seal([stableHash(n), [{ status: 'survived' }, stableHash(n)]]),
  );
  fs.writeFileSync(path.join(cacheFolder(dir), 'results.jsonl'), lines.join(''));
  const watcher = startWatching(dir, files[0]);
  try {
    await watcher.settled();
    console.log(`\nThe median memory of --watch, from a cache of ${results} results`);
    for (let from = 0; from < SAVES; from += SAVES_A_FIGURE) {
      const sizes = [];
      for (let save = from; save < from + SAVES_A_FIGURE; save++) {
        await watcher.save(files[save % 2], `${texts[save % 2]}void ${save};\n`);
        sizes.push(watcher.memoryMb());
      }
      console.log(`  saves ${from + 1} to ${from + SAVES_A_FIGURE}: ${median(sizes).toFixed(0)} MB`);
    }
  } finally {
    await watcher.stop();
    delete process.env.TEST_ARCHITECT_CACHE_DIR;
    fs.rmSync(dir, { recursive: true, force: true });
  }
}
