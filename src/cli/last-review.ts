// `survivors` and `explain`, which read the reports of the last review and run nothing.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { usualOut } from '../project/paths.js';
import { resolveFiles } from '../project/root.js';
import { REPORT_SCHEMA, type ReviewWithTexts } from '../model/review.js';
import { UserError } from '../model/user-error.js';
import { frameworkHere } from '../project/detect-framework.js';
import { parseUserJson, readUserText } from '../project/user-files.js';
import { explainId, listSurvivors } from '../report/text/gaps.js';
import { resolveTargets } from './targets.js';
import { wantsColor } from './terminal.js';

const REVIEW_FIRST = 'Review the project first. If that review had --out, give the same here.';
const SOURCES = z.object({ files: z.record(z.string(), z.object({ source: z.string() })) });

function readReport<Shape>(file: string, schema: z.ZodType<Shape>): Shape {
  if (!existsSync(file)) throw new UserError(`There is no ${file}.`, REVIEW_FIRST);
  const parsed = schema.safeParse(parseUserJson(readUserText(file), file, 'Review the project again.'));
  if (!parsed.success) throw new UserError(`${file} is no report of this version.`, 'Review the project again.');
  return parsed.data;
}

/** The sources come from the report too, since the files may have been edited since. */
function readLastReview(root: string, out = usualOut(root)): ReviewWithTexts {
  const review = readReport(path.resolve(out, 'report.json'), REPORT_SCHEMA);
  const { files } = readReport(path.resolve(out, 'mutation.json'), SOURCES);
  return { review, texts: Object.fromEntries(Object.entries(files).map(([file, { source }]) => [file, source])) };
}

const screen = () => ({ color: wantsColor(), columns: process.stdout.columns });

export function survivors(paths: string[], out: string | undefined): string {
  const { root, files = [] } = resolveTargets(paths);
  return listSurvivors(readLastReview(root, out), resolveFiles(root, files), screen());
}

export function explainAnything(id: string | undefined, out: string | undefined): string {
  return explainId(id, () => readLastReview(process.cwd(), out), screen(), frameworkHere().advice.inOwnTerms);
}
