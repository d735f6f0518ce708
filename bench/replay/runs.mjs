import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { inRepo, WORKERS } from '../speed/timed.mjs';

const CHANGE_RULES = ['passes-without-change', 'unnoticed-change', 'untested-change'];

export const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

/** Whole or not at all, since a stopped run trusts the files that it finds. */
export function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.part`, `${JSON.stringify(value, null, 2)}\n`);
  fs.renameSync(`${file}.part`, file);
}

/** What can be run on a tree in the scratch checkout. `signal` stops it, and `cache` keeps plain Vitest's answers. */
export function runsIn(scratch, { cache, timeoutMs, signal }) {
  async function node(args) {
    const running = execa(process.execPath, args, {
      cwd: scratch.dir,
      // Tests can see these, and a suite that checks its own colours fails under them.
      env: { NO_COLOR: undefined, FORCE_COLOR: undefined },
      stdin: 'ignore',
      all: true,
      reject: false,
      detached: true,
    });
    // The whole group, because a worker in an endless loop outlives its parent.
    const stop = () => {
      try {
        process.kill(-running.pid, 'SIGKILL');
      } catch {
        // It has ended.
      }
    };
    const limit = globalThis.setTimeout(stop, timeoutMs);
    signal.addEventListener('abort', stop);
    const { exitCode = null, all, durationMs } = await running;
    globalThis.clearTimeout(limit);
    signal.removeEventListener('abort', stop);
    signal.throwIfAborted();
    return { exitCode, output: stripVTControlCharacters(all ?? ''), seconds: durationMs / 1000 };
  }

  function vitest(...args) {
    const manifest = createRequire(path.join(scratch.dir, 'package.json')).resolve('vitest/package.json');
    return node([path.join(path.dirname(manifest), 'vitest.mjs'), ...args, '--run', `--maxWorkers=${WORKERS}`]);
  }

  return {
    /** The whole suite, as the project configures it. */
    async plain(tree) {
      scratch.checkOut(tree);
      return vitest();
    },

    /** Whether each test passes, by file and title. A file that does not load has no tests. Null if Vitest gave no answer. */
    async outcomes(tree, command, files) {
      const kept = path.join(
        cache,
        `${createHash('sha256')
          .update(JSON.stringify([tree, command, files]))
          .digest('hex')}.json`,
      );
      if (fs.existsSync(kept)) return readJson(kept);
      scratch.checkOut(tree);
      const outputFile = path.join(scratch.top, 'outcomes.json');
      await vitest(
        command,
        ...files.map((file) => path.join(scratch.top, file)),
        '--coverage.enabled=false',
        '--typecheck.enabled=false',
        '--passWithNoTests',
        '--reporter=json',
        `--outputFile=${outputFile}`,
      );
      if (!fs.existsSync(outputFile)) return null;
      const outcomes = readJson(outputFile).testResults.flatMap(({ name, assertionResults }) =>
        assertionResults.map(({ fullName, status }) => ({
          file: path.relative(scratch.top, name),
          test: fullName,
          status,
        })),
      );
      writeJson(kept, outcomes);
      return outcomes;
    },

    /** Reviews the change from `baseTree` to `tree`. The reports and the printed text stay in `out`. */
    async review(tree, baseTree, out) {
      const base = scratch.checkOut(tree, baseTree);
      fs.rmSync(out, { recursive: true, force: true });
      const flags = ['--since', base, '--no-cache', '--workers', String(WORKERS), '--out', out];
      const { exitCode, output, seconds } = await node([inRepo('dist/src/cli/main.js'), ...flags]);
      fs.mkdirSync(out, { recursive: true });
      fs.writeFileSync(path.join(out, 'output.txt'), output);
      const report = fs.existsSync(path.join(out, 'report.json')) ? readJson(path.join(out, 'report.json')) : null;
      const issues = (report?.categories ?? [])
        .flatMap(({ findings }) => findings.flatMap((finding) => finding.issues))
        .map(({ rule, priority, file_path, line_number, title }) => ({
          rule,
          priority,
          file_path,
          line_number,
          title,
        }));
      return {
        exitCode,
        seconds,
        decision: report?.result.decision ?? null,
        score: report?.result.score ?? null,
        blocking: issues.filter(({ priority }) => priority === 'critical'),
        hunks: report?.change?.hunks ?? [],
        findings: issues.filter(({ rule }) => CHANGE_RULES.includes(rule)),
      };
    },
  };
}
