import path from 'node:path';
import { usualOut } from '../project/paths.js';
import type { Depth, Evidence } from '../model/evidence.js';
import type { JudgedMutant, Mutant } from '../model/mutant.js';
import type { Config } from '../model/project.js';
import type { TestRun } from '../model/run.js';
import { UserError } from '../model/user-error.js';
import { readBaseline, readBaselineScoring } from '../project/baseline-file.js';
import { loadConfig } from '../project/config/load-config.js';
import { currentCommit, recentChurn } from '../project/git.js';
import { commandsFor } from '../project/own-command.js';
import { resolveFiles, resolveRoot } from '../project/root.js';
import type { Inputs } from '../sandbox/inputs.js';
import { startBudget, type Budget } from './budget.js';
import { chosenCacheRoot } from './cache/open-cache.js';
import type { BaseRules } from './change/base-rules.js';
import type { Diff } from './change/diff.js';
import type { ParsedProject } from './load-project.js';
import { checkOptions, REVIEW_OPTIONS, type ReviewOptions } from './options.js';

/** Some mutants meet some test files before all else, for one who is waiting. The review then judges them properly. */
export interface Preview {
  choose(parsed: ParsedProject, mutants: Mutant[]): { mutants: Mutant[]; testFiles: string[] };
  onFailing(test: TestRun): void;
  /** `all` are the mutants of the review. */
  onVerdicts(judged: JudgedMutant[], all: Mutant[]): void;
}

/** How a caller hears of verdicts before the review is over. A review from the cache tells nothing early. */
export interface Early {
  preview?: Preview;
  /** Each verdict as it first stands, before it is confirmed. */
  onVerdict?(mutant: JudgedMutant): void;
}

/** The options of a review with everything filled in. */
export interface Request extends Omit<ReviewOptions, 'config' | 'out'>, Early {
  root: string;
  /** With `--since`, it is no looser than that of the base. */
  config: Config;
  /** As `--config` names it. */
  configFile?: string;
  depth: Depth;
  seed: number;
  out: string;
  /** Folders that are no part of the project. */
  omit: string[];
  diff: Diff | null;
  base?: BaseRules;
  budget: Budget | undefined;
  /** Hears where each set of copies, those of the base too, notes what its runs read. */
  onInputs?(inputs: Inputs): void;
}

/** The request of a review with `--since`. */
export type ChangeRequest = Request & { diff: Diff; base: BaseRules };

export async function resolveRequest(options: ReviewOptions): Promise<Request> {
  checkOptions(options, REVIEW_OPTIONS);
  const budget = options.budgetMs === undefined ? undefined : startBudget(options.budgetMs);
  const root = resolveRoot(options.dir ?? '.');
  const withRunner = (own: Config): Config => ({ ...own, runner: options.runner ?? own.runner });
  const config = withRunner(await loadConfig(root, options.config));
  if (Object.keys(config.rules).length > 0) (await import('../rules/index.js')).checkRuleSettings(config);
  const usual = usualOut(root);
  const out = options.out === undefined ? usual : path.resolve(options.out);
  const omit = [out, usual, chosenCacheRoot()].filter((folder) => folder !== undefined);
  const [depth, seed] = [options.depth ?? 'standard', options.seed ?? 1];
  const files = options.files?.length ? resolveFiles(root, options.files) : undefined;
  if (files && options.shard)
    throw new UserError('Named files cannot be reviewed in shards.', 'Leave out the files, or --shard.');
  const request = {
    ...options,
    files,
    root,
    config,
    configFile: options.config,
    depth,
    seed,
    out,
    omit,
    diff: null,
    budget,
  };
  if (options.since === undefined) return request;
  const [{ readDiff }, { judgeByBase }] = await Promise.all([
    import('./change/diff.js'),
    import('./change/base-rules.js'),
  ]);
  const diff = await readDiff({ root, ref: options.since, omit });
  const { base, ...judging } = await judgeByBase(config, { ...request, diff });
  return { ...request, diff, ...judging, base: { ...base, config: withRunner(base.config) } };
}

type Head =
  | 'target'
  | 'timestamp'
  | 'commit'
  | 'churn'
  | 'threshold'
  | 'strict'
  | 'ruleSettings'
  | 'commands'
  | 'baseline'
  | 'baselineScoring';

/** The part of the evidence that comes from the request and is never cached. */
export async function headOf(request: Request): Promise<Pick<Evidence, Head>> {
  const { root, config } = request;
  const [commit, churn] = await Promise.all([currentCommit(root), recentChurn(root)]);
  return {
    target: path.relative(process.cwd(), root).split(path.sep).join('/') || '.',
    timestamp: new Date().toISOString(),
    commit,
    churn,
    threshold: request.threshold ?? config.threshold,
    strict: request.strict ?? false,
    ruleSettings: config.rules,
    commands: commandsFor(root, request.configFile),
    baseline: readBaseline(root),
    baselineScoring: readBaselineScoring(root),
  };
}
