import type { Depth } from './evidence.js';
import type { AutoFailId, CategoryId, CriterionId } from './finding.js';
import type { Engine, Family, MutantStatus, Witness } from './mutant.js';
import type { ContainmentLayer } from './run.js';
import type { Layer } from './test-facts.js';

/** `Review` is the content of `report.json`. Outside programs rely on these names. */

export type Decision = 'APPROVED' | 'IMPROVE';
export type Priority = 'critical' | 'suggested' | 'backlog';
export type Severity = 'critical' | 'high' | 'medium' | 'low' | 'info';
export type IssueType =
  | 'feature'
  | 'bug'
  | 'refactor'
  | 'config'
  | 'docs'
  | 'infra'
  | 'security'
  | 'test'
  | 'observation'
  | 'deficiency'
  | 'ambiguity';

export interface Issue {
  id: string;
  rule: string;
  title: string;
  priority: Priority;
  severity: Severity;
  type: IssueType;
  failure_code: string;
  file_path: string;
  line_number: number;
  description: string;
  fix: string;
  test?: string;
  mutant?: string;
  command?: string;
  auto_fail?: AutoFailId;
  /** The reason given in the waiver comment. */
  waived?: string;
  baselined?: boolean;
}

export interface CriterionResult {
  id: CriterionId;
  criterion: string;
  /** Null when the review has no score. */
  points_earned: number | null;
  points_possible: number;
  measured: 'yes' | 'estimated' | 'no' | 'not-applicable';
  /** `count` of `total` things of the kind `unit` fall short; `rate` is what the points come from. */
  count: number;
  total: number;
  unit: string;
  rate: number;
  zero_at: number;
  /** Half the 95% interval of `rate`, when it comes from a sample. */
  margin?: number;
  /** One sentence on what was counted, for the reasoning trace. */
  context: string;
  issues: Issue[];
}

export interface Category {
  id: CategoryId;
  name: string;
  score: number | null;
  max_points: number;
  findings: CriterionResult[];
}

export interface AutoFail {
  id: AutoFailId;
  title: string;
  triggered: boolean;
  /** False when the evidence it needs was not gathered. */
  measured: boolean;
  /** It triggered, but only on findings of the baseline, so it does not block. */
  baselined?: boolean;
  /** What was seen, whether or not it triggered. */
  evidence: string;
  command?: string;
  /** Ids of the issues that are its evidence. */
  issues: string[];
}

export interface TestPlace {
  file_path: string;
  line_number: number;
  test: string;
}

export interface Position {
  line: number;
  column: number;
}

export interface Mutation {
  id: string;
  engine: Engine;
  family: Family;
  mutator: string;
  file_path: string;
  line_number: number;
  /** Lines and columns count from 1; the end is exclusive. */
  location: { start: Position; end: Position };
  original: string;
  replacement: string;
  status: MutantStatus;
  weight: number;
  killed_by?: TestPlace;
  how?: 'assertion' | 'crash';
  credited?: boolean;
  reason?: 'never-differs' | 'not-asserted';
  /** What is missing, in a sentence; or why the mutant is ignored or not measured. */
  detail?: string;
  nearest_test?: TestPlace;
  witness?: Witness;
  widened?: boolean;
  /** It is `ignored` because it tried to do more than the unmutated tests. */
  refused?: boolean;
}

/** Issues of one rule in one file, with what mending them all would win. */
export interface RankedFix {
  title: string;
  fix: string;
  rule: string;
  criterion: CriterionId;
  file_path: string;
  line_number: number;
  /** These issues' share of the lost points. Before rounding, so it may be a fraction. */
  points: number;
  blocking: boolean;
  issues: string[];
}

export interface FunctionRisk {
  name: string;
  line_number: number;
  is_public: boolean;
  tested: boolean;
  mutants: number;
  uncaught: number;
  /** Orders the table; higher is worse. */
  risk: number;
}

export interface FileRisk {
  file_path: string;
  /** Percent. */
  line_coverage: number | null;
  mutants: number;
  uncaught: number;
  issues: number;
  risk: number;
  functions: FunctionRisk[];
}

export interface PackageResult {
  name: string;
  dir: string;
  score: number | null;
  decision: Decision | null;
  categories: Record<CategoryId, number | null>;
  auto_fail: AutoFailId[];
  critical_issues: number;
}

export interface Suite {
  test_files: number;
  tests: number;
  passed: number;
  failed: number;
  skipped: number;
  /** Of the tests as written, where a table of cases is one. */
  effective: number;
  ineffective: number;
  type_tests: number;
  source_files: number;
  /** Percentages. */
  coverage: { source: 'v8' | 'istanbul' | 'custom' | 'estimate'; lines: number | null; branches: number | null } | null;
  layers: Record<Layer, { files: number; tests: number }>;
  /** Percent of judged mutants that were detected, weighted by the sample, with its margin. */
  mutation_score: number | null;
  mutation_margin: number | null;
  vitest_version: string | null;
}

export interface Scope {
  mode: 'review' | 'static' | 'nothing' | 'shard';
  depth: Depth;
  commit: string | null;
  since: { ref: string; base: string } | null;
  projects: string[] | null;
  mutant: string | null;
  shard: { index: number; total: number } | null;
  left_out: { mutants: number; independence_files: number } | null;
  source_files: string[];
  test_files: string[];
  not_measured: { file_path: string; why: string }[];
  /** Sorted ids of the rules that the config turns off. */
  rules_off?: string[];
  /** The layers that held mutated code. Absent when nothing ran. */
  containment?: ContainmentLayer[];
}

/** The difference from the last comparable review in the history. */
export interface Trend {
  since: { timestamp: string; commit: string | null; score: number };
  new_issues: string[];
  mended_issues: string[];
}

export interface Review {
  schema_version: '1.3.0';
  validator: {
    name: 'test-architect';
    version: string;
    model: null;
    adl_schema: null;
    tokens: { input_tokens: 0; output_tokens: 0 };
  };
  target: string;
  /** What starts the project's own copy of test-architect, from the folder where the review ran. Absent when it has none. */
  launcher?: string;
  timestamp: string;
  result: {
    score: number | null;
    max_score: 100;
    /** Null under `--static`, for one shard, and when too little could be measured. */
    decision: Decision | null;
    threshold: number;
    reasoning: string;
  };
  categories: Category[];
  summary: {
    total_issues: number;
    by_priority: Record<Priority, number>;
    by_severity: Record<Severity, number>;
    by_type: Record<IssueType, number>;
  };
  auto_fail: AutoFail[];
  mutations: Mutation[];
  /** Most valuable first; blocking ones lead. */
  fixes: RankedFix[];
  files: FileRisk[];
  packages: PackageResult[];
  waivers: { file_path: string; line_number: number; target: string; reason: string }[];
  baseline: { known: number; mended: string[]; score_without_known: number | null } | null;
  /** Shown at the top of every report: the change grows the baseline or adds waivers. */
  alerts: string[];
  notices: string[];
  trend: Trend | null;
  suite: Suite;
  scope: Scope;
  seed: number;
  scoring_version: number;
}

/** A review with the source text that its reports quote. */
export interface ReviewWithTexts {
  review: Review;
  texts: Record<string, string>;
}
