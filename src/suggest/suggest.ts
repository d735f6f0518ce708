import path from 'node:path';
import { isCode } from '../project/layout/names.js';
import { conventionsFor } from '../frameworks/conventions.js';
import type { Evidence } from '../model/evidence.js';
import type { JudgedMutant, Witness } from '../model/mutant.js';
import { shorten } from '../model/shorten.js';
import { UserError } from '../model/user-error.js';
import { byText, projectPath } from '../project/paths.js';
import type { ReviewOptions } from '../review/options.js';
import { resolveRequest } from '../review/request.js';
import { withReviewer, type FullReviewer } from '../review/reviewer.js';
import { storeWitnesses, withWitnesses, type SourcedWitness } from '../review/witnesses.js';
import { findTests } from './find-tests.js';
import { uncaughtMutants } from '../search/plan-job.js';
import type { Row } from './rows.js';
import { copyPath, saveFiles } from './save.js';
import { exportsUsedBy, fileOfExport } from '../search/scenario/scenario.js';
import { OUT_OF_TIME } from '../search/verify.js';

export interface SuggestOptions extends Pick<
  ReviewOptions,
  | 'dir'
  | 'files'
  | 'depth'
  | 'since'
  | 'seed'
  | 'workers'
  | 'budgetMs'
  | 'cache'
  | 'projects'
  | 'config'
  | 'mutant'
  | 'out'
  | 'onProgress'
  | 'signal'
> {
  /** Also add the test files to the project. */
  write?: boolean;
  /** Also write tests whose input or result is nothing like the suite's own. */
  oddInputs?: boolean;
}

interface AboutMutant {
  /** Its id in the review. */
  mutant: string;
  /** The source file and line that it changes. */
  source: string;
  line_number: number;
  status: JudgedMutant['status'];
}

export interface Suggestion extends AboutMutant {
  /** Where the test file is now, relative to the project. */
  file_path: string;
  /** Where it belongs. The same as `file_path` once it is written to the project. */
  target_path: string;
  test: string;
  witness: Witness;
  /** The same check as a row of one of the project's tables. */
  row?: Row;
}

/** What `suggest --format json` prints. */
export interface Suggestions {
  suggestions: Suggestion[];
  unsolved: (AboutMutant & { why: string })[];
  notices: string[];
}

interface Suggested {
  result: Suggestions;
  evidence: Evidence;
}

const REVIEW_SHARE = 0.5;
const HUMAN_LOOK =
  "The tests pin today's behaviour, right or wrong, and need a human look: check each expected value before you keep them.";
const IN_COMPONENT = 'It is in a component, and the search only calls functions.';
const MAX_WITNESS_TEXT = 400;

/** Reviews the project, then writes verified tests for the mutants that its suite did not catch. The evidence comes with their witnesses. */
export function suggest(options: SuggestOptions = {}): Promise<Suggested> {
  return withReviewer((reviewer) => suggestWith(reviewer, options));
}

export async function suggestWith(reviewer: FullReviewer, options: SuggestOptions): Promise<Suggested> {
  const request = await resolveRequest(options);
  const { root, out } = request;
  const evidence = await reviewer.gather({ ...options, budgetMs: options.budgetMs && options.budgetMs * REVIEW_SHARE });
  if (evidence.failure)
    throw new UserError(
      `No test can be suggested without a suite that runs. ${evidence.failure.message}`,
      evidence.failure.fix,
    );

  const inProject = (file: string): string | null => (/^\.\.(\/|$)/.test(file) || path.isAbsolute(file) ? null : file);
  const copyOf = (file: string): string | null => inProject(projectPath(root, copyPath(out, file)));
  const { files, reasons } = await findTests(reviewer, evidence, request, copyOf, options.oddInputs ?? false);
  request.signal?.throwIfAborted();
  files.sort((a, b) => byText(a.file, b.file));
  const { shown, kept } = saveFiles(files, { root, out, write: options.write ?? false });

  const solved = new Map(
    files.flatMap((file) =>
      file.tests.flatMap((test) => [...test.candidate.kills.keys()].map((id) => [id, { file, test }] as const)),
    ),
  );
  const result: Suggestions = { suggestions: [], unsolved: [], notices: [] };
  const witnesses = new Map<string, SourcedWitness>();
  for (const { id, file: source, line, status } of uncaughtMutants(evidence).sort(
    (a, b) => byText(a.file, b.file) || a.span.start - b.span.start,
  )) {
    const about = { source, line_number: line, status };
    const { file, test } = solved.get(id) ?? {};
    if (!file || !test) {
      result.unsolved.push({
        mutant: id,
        why: reasons.get(id) ?? (isCode(source) ? OUT_OF_TIME : IN_COMPONENT),
        ...about,
      });
      continue;
    }
    const { original, mutated } = test.candidate.kills.get(id)!;
    const witness = {
      call: test.call,
      original: shorten(original, MAX_WITNESS_TEXT),
      mutated: shorten(mutated, MAX_WITNESS_TEXT),
    };
    result.suggestions.push({
      mutant: id,
      file_path: shown.get(file)!,
      target_path: file.file,
      test: test.name,
      witness,
      row: file.rows.get(test.candidate),
      ...about,
    });
    witnesses.set(id, { ...witness, files: [source, ...exportsUsedBy(test.candidate.scenario).map(fileOfExport)] });
  }
  storeWitnesses(out, evidence, witnesses);

  if (files.length > 0) result.notices.push(HUMAN_LOOK);
  for (const { file, isCollected } of files)
    if (!isCollected)
      result.notices.push(
        `The tests in ${file} will not run until you add it to ${conventionsFor(evidence.testSetup, { file }).advice.testList}.`,
      );
  for (const file of kept)
    result.notices.push(`Kept ${file}: it was edited, or nothing shows that it was not. Delete it when you are done.`);
  if (evidence.leftOut?.mutants)
    result.notices.push(
      `The budget left ${evidence.leftOut.mutants} mutants unjudged, so there may be more survivors.`,
    );
  return { result, evidence: withWitnesses(evidence, out) };
}
