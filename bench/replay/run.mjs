// Reviews the past commits of a local clone, each against its parent, and checks the verdicts with plain Vitest.
// It fetches and builds nothing, and leaves the clone as it is. See docs/performance.md.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { ExecaSyncError } from 'execa';
import { replayCommit } from './commit.mjs';
import { describe, figures, shortId } from './figures.mjs';
import { chooseCommits, git } from './history.mjs';
import { runsIn, writeJson } from './runs.mjs';
import { openScratch } from './scratch.mjs';

const USAGE = `usage: node bench/replay/run.mjs [CLONE] --out DIR [--project FOLDER] [--range A..B] [--count 25] [--touching FOLDER]...
         [--commit ID]... [--omit PATH]... [--timeout MINUTES] [--again]`;
/** A new plain run once the replay has gone on for this many times its length, so that both times are taken under much the same load. */
const PLAIN_RUN_EVERY = 10;

class UsageError extends Error {}

const stopped = new globalThis.AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.once(name, () => stopped.abort(new UsageError('Stopped. Run it without --again to go on.')));

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      out: { type: 'string' },
      project: { type: 'string', default: '.' },
      range: { type: 'string', default: 'HEAD' },
      count: { type: 'string', default: '25' },
      touching: { type: 'string', multiple: true },
      commit: { type: 'string', multiple: true, default: [] },
      omit: { type: 'string', multiple: true, default: [] },
      timeout: { type: 'string', default: '20' },
      again: { type: 'boolean', default: false },
    },
  });
  if (!values.out || positionals.length > 1) throw new UsageError(USAGE);
  if (!/^[1-9]\d*$/.test(values.count) || !(Number(values.timeout) > 0))
    throw new UsageError('--count takes a whole number above 0, and --timeout a number of minutes.');
  const out = path.resolve(values.out);
  fs.mkdirSync(out, { recursive: true });
  if (positionals.length === 1) await replay(positionals[0], out, values);
  console.log(`\n${figures(out)}`);
} catch (error) {
  if (!(error instanceof UsageError || error instanceof ExecaSyncError || error.code?.startsWith?.('ERR_PARSE_ARGS')))
    throw error;
  console.error(error.stderr || error.message);
  process.exitCode = 2;
}

async function replay(folder, out, { project, omit, ...options }) {
  const clone = fs.realpathSync(git('.', ['-C', folder, 'rev-parse', '--show-toplevel']));
  if (clone !== fs.realpathSync(folder))
    throw new UsageError(`Give the top of the clone, ${clone}, and name the project's folder with --project.`);
  const commits = chooseCommits(clone, {
    commits: options.commit,
    range: options.range,
    count: Number(options.count),
    touching: options.touching ?? [project],
    project,
    omit,
  });
  if (commits.length === 0)
    throw new UsageError('No commit changes code there. Check --project, --range and --touching.');

  const name = path.join(path.basename(clone), project).split(path.sep).filter(Boolean).join('-');
  const folderOf = ({ id }) => path.join(out, name, shortId(id));
  if (options.again) for (const commit of commits) fs.rmSync(folderOf(commit), { recursive: true, force: true });
  const left = commits.filter((commit) => !fs.existsSync(path.join(folderOf(commit), 'result.json')));
  console.log(`${name}: ${left.length} of ${commits.length} commits to replay, on Node ${process.versions.node}`);

  const scratch = openScratch(clone, { project, omit });
  const runs = runsIn(scratch, {
    cache: path.join(out, name, 'ground-truth'),
    timeoutMs: Number(options.timeout) * 60_000,
    signal: stopped.signal,
  });
  try {
    let plain;
    let nextPlainRun = 0;
    for (const commit of left) {
      if (Date.now() >= nextPlainRun) {
        plain = await plainRun(commit);
        nextPlainRun = Date.now() + PLAIN_RUN_EVERY * plain.seconds * 1000;
      }
      const result = await replayCommit(commit, scratch, runs, folderOf(commit));
      writeJson(path.join(folderOf(commit), 'result.json'), { project: name, ...commit, plain, ...result });
      console.log(`${shortId(commit.id)} ${commit.subject}\n  ${describe(result.review)}`);
      if (result.withoutTests) console.log(`  without its tests: ${describe(result.withoutTests)}`);
    }
  } finally {
    scratch.close();
  }

  async function plainRun(commit) {
    const { exitCode, seconds, output } = await runs.plain(scratch.tree(commit.id)).catch((error) => {
      if (error.code !== 'MODULE_NOT_FOUND') throw error;
      throw new UsageError(
        `Vitest is not installed for ${path.join(clone, project)}. Install the clone's dependencies.`,
      );
    });
    const log = path.join(folderOf(commit), 'plain-run.txt');
    fs.mkdirSync(folderOf(commit), { recursive: true });
    fs.writeFileSync(log, output);
    console.log(`plain run: ${seconds.toFixed(1)} s${exitCode === 0 ? '' : `, and it failed: see ${log}`}`);
    return { exitCode, seconds };
  }
}
