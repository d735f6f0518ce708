// A stop hook for coding agents. To them exit 2 means "go on working", so only a verdict may give it.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { attempt } from '../model/attempt.js';
import type { Evidence } from '../model/evidence.js';
import type { Issue, Review } from '../model/review.js';
import { UserError } from '../model/user-error.js';
import { gitText } from '../project/git.js';
import { nearestProject, resolveRoot } from '../project/root.js';
import { parseUserJson, writeAtomically } from '../project/user-files.js';
import { renderAgent } from '../report/agent.js';
import { jsonText, terminalText } from '../report/escape.js';
import { allIssues, isOpen } from '../report/ranking.js';
import { cacheFolder } from '../review/cache/open-cache.js';
import type { ReviewOptions } from '../review/options.js';
import { withReviewer } from '../review/reviewer.js';
import { decide } from '../rubric/decide.js';
import { RUN_RULES } from '../rules/evidence/index.js';
import { interrupted } from './exit.js';
import { errorText } from './terminal.js';

const BLOCK = 2;
const OPENING =
  'A review of your uncommitted change found what follows. Mend what the change caused, or say why it should stay.';

const INPUT = z.object({
  cwd: z.string().nullish(),
  /** A stop hook has already sent the agent back to work in this turn. */
  stop_hook_active: z.boolean().nullish(),
  /** Cursor's words for the same two, and how the turn ended. */
  workspace_roots: z.array(z.string()).nullish(),
  loop_count: z.number().nullish(),
  status: z.string().nullish(),
});

async function readInput(): Promise<z.infer<typeof INPUT>> {
  const typed = process.stdin.isTTY ? '' : await text(process.stdin);
  const fix = "Start it as an agent's stop hook, or with no input.";
  const input = INPUT.safeParse(typed.trim() === '' ? {} : parseUserJson(typed, "The hook's input", fix));
  if (!input.success) throw new UserError("The hook's input is not that of a stop hook.", fix);
  return input.data;
}

const isFromRun = ({ rule }: Issue): boolean => rule !== 'no-tests' && RUN_RULES.some(({ id }) => id === rule);

/** Whether each test that fails at the issue's place did so before the change. */
function isOldFailure({ rule, file_path, line_number }: Issue, { run, change }: Evidence): boolean {
  const failing = (run?.files ?? [])
    .flatMap(({ tests }) => tests)
    .filter(({ state, file, line }) => state === 'failed' && file === file_path && line === line_number);
  return (
    rule === 'failing-test' && failing.length > 0 && failing.every(({ id }) => change?.failingAtBase?.includes(id))
  );
}

/** The issues of the change that a run showed, and that the decision rests on. */
function groundsOf(review: Review, evidence: Evidence): Issue[] {
  const { decision, score, threshold } = review.result;
  const open = decision === 'IMPROVE' ? allIssues(review).filter(isOpen) : [];
  const shown = open.filter((issue) => isFromRun(issue) && !isOldFailure(issue, evidence));
  const critical = shown.filter(({ priority }) => priority === 'critical');
  return critical.length === 0 && (review.baseline?.score_without_known ?? score ?? 0) < threshold ? shown : critical;
}

/** Whether the agent has yet to hear of any of these. Without this, every later turn would be stopped for the same change. */
async function isNews(root: string, { scope }: Review, grounds: Issue[]): Promise<boolean> {
  // A project with no packages has no cache.
  const folder = cacheFolder(root) ?? (await gitText(root, ['rev-parse', '--absolute-git-dir']))?.trim();
  const file = folder && path.join(folder, 'test-architect-told.txt');
  const lines = grounds.map(({ id }) => `${scope.since?.base} ${id}`);
  const told = (file && attempt(() => readFileSync(file, 'utf8').split('\n'))) || [];
  if (file) attempt(() => writeAtomically(file, lines.join('\n')));
  return lines.some((line) => !told.includes(line));
}

export async function runHook(dir: string | undefined, options: ReviewOptions): Promise<void> {
  try {
    const input = await readInput();
    if (input.stop_hook_active || input.loop_count || ['aborted', 'error'].includes(input.status ?? '')) return;
    const from = input.cwd ?? input.workspace_roots?.[0] ?? '.';
    const root = resolveRoot(dir ?? nearestProject(path.resolve(from)) ?? from);
    const evidence = await withReviewer(({ gather }) =>
      gather({ ...options, dir: root, since: 'HEAD', signal: interrupted }),
    );
    const review = decide(evidence);
    if (review.result.decision === null) return void process.stderr.write(`${terminalText(review.result.reasoning)}\n`);
    if (!(await isNews(root, review, groundsOf(review, evidence)))) return;
    const reason = `${OPENING}\n${renderAgent({ review, texts: evidence.texts })}`;
    // Cursor reads a message where the others read the exit code.
    if (input.loop_count === 0) return void process.stdout.write(jsonText({ followup_message: reason }, 0));
    process.stderr.write(reason);
    process.exitCode = BLOCK;
  } catch (error) {
    process.stderr.write(errorText(error));
  }
}
