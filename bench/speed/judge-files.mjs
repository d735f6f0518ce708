// Our side of the race: judges every mutant that Stryker makes for some files, from a cold start, and prints the verdicts.
// usage: node judge-files.mjs WORKERS FILE...
import { startStrykerDiscovery } from '../../dist/src/mutation/stryker/discovery.js';
import { DEFAULT_CONFIG } from '../../dist/src/project/config/defaults.js';
import { withReviewer } from '../../dist/src/review/reviewer.js';

const [workers, ...files] = process.argv.slice(2);
const stryker = startStrykerDiscovery();
const options = { root: process.cwd(), config: DEFAULT_CONFIG, workers: Number(workers) };
await withReviewer(({ withProject }) => withProject(options, judgeFiles)).finally(stryker.close);

async function judgeFiles(runnable) {
  const { mutantsOf } = await import('../../dist/src/mutation/make/mutant-maker.js');
  const { strykerEdits } = await import('../../dist/src/mutation/stryker/stryker-edits.js');
  const { testsDependingOn } = await import('../../dist/src/review/change/relevant-tests.js');
  const { measure } = await import('../../dist/src/review/pipeline.js');

  const found = await stryker.discover(
    files.map((file) => ({ file, text: runnable.project.texts[file] })),
    [],
  );
  await stryker.close();
  const keys = new Map();
  const mutants = [...found].flatMap(([file, discovered]) => {
    const sourceFile = runnable.syntax.sourceFile(file).compilerNode;
    const pairs = discovered.flatMap((mutant) =>
      strykerEdits(sourceFile, [mutant], []).map((edit) => ({ mutant, edit })),
    );
    const editOf = (start, end, replacement) => `${start} ${end} ${replacement}`;
    const origins = new Map(pairs.map(({ mutant, edit }) => [editOf(edit.start, edit.end, edit.replacement), mutant]));
    const finished = mutantsOf(
      file,
      sourceFile,
      pairs.map(({ edit }) => edit),
    );
    for (const { id, span, replacement } of finished)
      keys.set(id, origins.get(editOf(span.start, span.end, replacement)));
    return finished;
  });
  // Stryker's runner also leaves out the test files that do not import the mutated ones.
  const related = new Set(testsDependingOn(files, runnable.project));
  const testFiles = runnable.pool.first.info.testFiles.filter(({ file }) => related.has(file));
  const judged = await measure(runnable, mutants, { depth: 'quick', seed: 1, files: testFiles });
  console.log(JSON.stringify(judged.mutants.map((mutant) => ({ ...mutant, stryker: keys.get(mutant.id) }))));
}
