// Measures the mutants and the risk table against the real bug fixes of a local clone. See docs/mutators.md.
// usage: node bench/fixes.mjs [CLONE] --out DIR [--count 15] [--range HEAD] [--touching FOLDER]... [--omit PATH]... [--no-warning]
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { couplingOf } from './fixes/coupling.mjs';
import { printFigures } from './fixes/figures.mjs';
import { warningOf } from './fixes/warning.mjs';
import { chooseCommits } from './replay/history.mjs';
import { readJson, writeJson } from './replay/runs.mjs';
import { openScratch } from './replay/scratch.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: 'string' },
    count: { type: 'string', default: '15' },
    range: { type: 'string', default: 'HEAD' },
    touching: { type: 'string', multiple: true, default: ['.'] },
    omit: { type: 'string', multiple: true, default: [] },
    'no-warning': { type: 'boolean', default: false },
    workers: { type: 'string', default: '2' },
  },
});
if (!values.out) throw new Error('Give --out a folder for the results.');

/** A commit that changes more is seldom one fix. */
const MOST_SOURCES = 3;
const SAYS_FIX = /\b(fix(e[sd])?|bug)\b/i;

async function measureClone(clone) {
  const { range, touching, omit } = values;
  const workers = Number(values.workers);
  const commits = chooseCommits(clone, { commits: [], range, count: 1000, touching, project: '.', omit }).filter(
    ({ subject, tests, sources }) => SAYS_FIX.test(subject) && tests.length > 0 && sources.length <= MOST_SOURCES,
  );
  const scratch = openScratch(clone, { project: '.', omit });
  let found = 0;
  try {
    for (const commit of commits) {
      if (found === Number(values.count)) break;
      const file = path.join(values.out, path.basename(clone), `${commit.id.slice(0, 10)}.json`);
      if (!fs.existsSync(file)) {
        const measured = await couplingOf(scratch, commit, workers).catch((error) => ({ skipped: error.message }));
        const warning =
          measured.skipped || values['no-warning'] ? undefined : await warningOf(scratch, commit, workers);
        writeJson(file, { subject: commit.subject, ...measured, warning });
      }
      const { skipped, mutants } = readJson(file);
      if (!skipped) found++;
      const coupled = [...new Set(mutants?.filter(({ isCoupled }) => isCoupled).map(({ mutator }) => mutator))];
      console.log(`${commit.id.slice(0, 10)} ${skipped?.split('\n')[0] ?? (coupled.join(', ') || 'not coupled')}`);
    }
  } finally {
    scratch.close();
  }
}

for (const clone of positionals) await measureClone(fs.realpathSync(clone));
printFigures(values.out);
