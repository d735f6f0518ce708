import fs from 'node:fs';
import path from 'node:path';
import type { Config, Overlay, SuiteInfo } from '../../model/project.js';
import { projectPath } from '../../project/paths.js';
import type { Pool } from '../../runner/pool.js';
import { usesSharedResource } from '../../runner/trial.js';
import { THIS_MACHINE } from '../../sandbox/acts.js';
import { BuildError, StartError } from '../../sandbox/sandbox.js';
import type { LiveProject, LoadOptions } from '../live-project.js';
import { withReviewer } from '../reviewer.js';
import type { BaseRules } from './base-rules.js';
import { CheckoutError, withBaseFiles } from './checkout.js';

/** A global setup that claims a port or a service cannot run for both versions at once. */
async function makeWay(pool: Pool): Promise<void> {
  if (usesSharedResource(pool.first.setup)) await pool.onEach((runner) => runner.rest());
}

/** Some of the base's files, among today's others. */
export interface PartOfBase {
  isFromBase(file: string): boolean;
  /** Texts that stand in for some of them. */
  adapted: Overlay;
  /** The same for changed files in other workspaces and submodules, which are no part of the project. */
  adaptedForeign: Map<string, string>;
}

const WHOLE_BASE: PartOfBase = { isFromBase: () => true, adapted: new Map(), adaptedForeign: new Map() };

/** Lends `job` a reviewer and the options that open the merge base with it. The base may do no more than today's set-up does. */
export async function atBase<T>(
  options: LoadOptions,
  { diff, config: own }: BaseRules,
  today: Pool,
  job: (live: LiveProject, options: LoadOptions) => Promise<T>,
  { isFromBase, adapted, adaptedForeign }: PartOfBase = WHOLE_BASE,
): Promise<T> {
  const { isolation, setupActs } = today.first;
  const permit = [...THIS_MACHINE, ...setupActs()];
  await makeWay(today);
  const changes = new Map([...[...diff.baseOverlay].filter(([file]) => isFromBase(file)), ...adapted]);
  const isCheckedOut = (file: string): boolean => isFromBase(file) && !adapted.has(file);
  const root = path.join(diff.top, diff.prefix);
  return withBaseFiles(diff, async (files) => {
    for (const [file, text] of adaptedForeign) fs.writeFileSync(files.get(path.join(root, file))!, text);
    const checkout = new Map([...files].filter(([file]) => isCheckedOut(projectPath(root, file))));
    const runWith = (config: Config): Promise<T> =>
      withReviewer((live) => job(live, { ...options, base: undefined, config, changes, checkout, permit, isolation }));
    // Which files are tests and sources is a part of what the base was.
    const { sources, exclude, runner, vitestConfig, jestConfig, testScript } = own;
    const config = { ...options.config, sources, exclude, runner, vitestConfig, jestConfig, testScript };
    // A new build command may no longer carry mutants to the tests, so the base builds in its own way if it still can.
    const buildCommand = own.buildCommand ?? config.buildCommand;
    return runWith({ ...config, buildCommand }).catch((error: unknown) => {
      if (!(error instanceof BuildError) || buildCommand === config.buildCommand) throw error;
      return runWith(config);
    });
  });
}

/** What the framework says of itself at the base; null when it does not start there. */
export async function describeBase(options: LoadOptions, base: BaseRules, today: Pool): Promise<SuiteInfo | null> {
  try {
    return await atBase({ ...options, workers: 1 }, base, today, (live, opening) =>
      live.withPool(opening, async ({ first }) => first.info),
    );
  } catch (error) {
    if (error instanceof StartError || error instanceof CheckoutError) return null;
    throw error;
  }
}
