// How high the faulty function stood, just before its fix, in four rankings of the project's functions.
import { recentChurn } from '../../dist/src/project/git.js';
import { withReviewer } from '../../dist/src/review/reviewer.js';
import { decide } from '../../dist/src/rubric/decide.js';
import { changedLines, checkOutBare } from './coupling.mjs';

/** The share of the functions that rank above the best placed of the faulty ones. Equals count half. */
function shareAbove(functions, faulty, valueOf) {
  const best = Math.max(...faulty.map(valueOf));
  const values = functions.map(valueOf);
  const [above, level] = [values.filter((value) => value > best), values.filter((value) => value === best)];
  return (above.length + (level.length - 1) / 2) / functions.length;
}

/** Undefined when the parent cannot be reviewed, or the fix is in no function. */
export async function warningOf(scratch, { id, sources }, workers) {
  checkOutBare(scratch, scratch.tree(`${id}^`));
  const options = { dir: scratch.dir, depth: 'quick', cache: false, workers };
  const evidence = await withReviewer(({ gather }) => gather(options)).catch(() => null);
  if (!evidence?.run) return undefined;
  const functions = evidence.sources.flatMap((source) => source.functions);
  const faulty = sources.flatMap((file) =>
    changedLines(scratch.top, id, file, '-').flatMap(
      ([first]) =>
        functions.findLast((each) => each.file === file && each.line <= first && first <= each.endLine) ?? [],
    ),
  );
  if (faulty.length === 0) return undefined;
  const { files } = decide(evidence);
  const churn = await recentChurn(scratch.dir, `${id}^`);
  const rankings = {
    risk: ({ file, line, name }) =>
      files
        .find(({ file_path }) => file_path === file)
        ?.functions.find((each) => each.line_number === line && each.name === name)?.risk ?? 0,
    riskAndChurn: (each) => rankings.risk(each) * (1 + Math.log2(1 + (churn[each.file] ?? 0))),
    size: ({ line, endLine }) => endLine - line,
    uncovered: ({ file, line, endLine }) =>
      evidence.run.coverage.files[file]?.uncoveredLines.filter((each) => line <= each && each <= endLine).length ?? 0,
  };
  return Object.fromEntries(
    Object.entries(rankings).map(([name, valueOf]) => [name, shareAbove(functions, faulty, valueOf)]),
  );
}
