import type { Overlay } from '../../model/project.js';
import { UserError } from '../../model/user-error.js';
import { isCode } from '../../project/layout/names.js';
import { readProject, type RunnableProject } from '../../review/load-project.js';
import { allowLine, describeAct, THIS_MACHINE } from '../../sandbox/acts.js';
import type { TddOptions } from '../options.js';
import { loadOptions, runFiles, tryOpening, type FileTrial } from '../run-tests.js';
import { textOnDisk, type Scope } from './snapshot.js';

/** Opens the project for one phase. An implementation that does not exist yet is read as empty, so that imports of it resolve. */
export async function withCycleProject<T>(
  root: string,
  { impl }: Scope,
  options: TddOptions,
  work: (runnable: RunnableProject) => Promise<T>,
): Promise<T> {
  const opening = await loadOptions(root, options);
  options.onProgress?.({ step: 'prepare', done: 0, total: 1 });
  const runnable = await tryOpening(opening);
  if (runnable instanceof UserError) throw runnable;
  try {
    const text = textOnDisk(root, impl);
    if (runnable.project.sources.includes(impl) || (text !== null && !isCode(impl))) return await work(runnable);
    // Whatever the config leaves out of reviews, the user has said that this file is production code.
    const config = { ...opening.config, sources: [...runnable.project.sources, impl].map(asGlob), exclude: [] };
    const { info } = runnable.pool.first;
    const vitest = { ...info, coverage: { ...info.coverage, include: [], exclude: [] } };
    return await work({
      ...runnable,
      ...(await readProject({ ...opening, config, changes: new Map([[impl, text ?? '']]) }, vitest)),
    });
  } finally {
    await runnable.pool.close();
  }
}

const asGlob = (file: string): string => file.replace(/[()[\]{}*?!+@]/g, '\\$&');

/** One test file, with its runs in every Vitest project joined. */
export async function tryFile(runnable: RunnableProject, file: string, overlay?: Overlay): Promise<FileTrial> {
  // A test that fails at its import has not shown what its own set-up needs.
  const trials = await runFiles(runnable, { only: [file], overlay, alsoPermitted: THIS_MACHINE });
  const refused = trials.find((trial) => trial.refused)?.refused;
  if (refused) {
    const line = allowLine([refused], runnable.project.config.allow);
    throw new UserError(
      `${file} has to run on changed code for this check, and was not allowed to ${describeAct(refused)}.`,
      line
        ? `If that is harmless, add this to the test-architect config: ${line}`
        : 'Keep what the test does within the project and its own processes.',
    );
  }
  const joined = {
    tests: trials.flatMap(({ tests }) => tests),
    errors: trials.flatMap(({ errors }) => errors),
    thrown: trials.flatMap(({ thrown }) => thrown),
  };
  return { file, project: '', reach: null, loaded: [], ...joined };
}
