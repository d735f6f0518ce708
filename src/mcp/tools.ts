// What the server's tools do. Each answers in text.
import { copyFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { usualOut } from '../project/paths.js';
import { resolveFiles } from '../project/root.js';
import { attempt } from '../model/attempt.js';
import type { ReviewWithTexts } from '../model/review.js';
import { makeScratchFolder, removeTree } from '../project/copy/scratch-folder.js';
import { frameworkHere } from '../project/detect-framework.js';
import { renderAgent } from '../report/agent.js';
import { terminalText } from '../report/escape.js';
import { explainId, listSurvivors } from '../report/text/gaps.js';
import { takeFingerprints } from '../review/cache/fingerprints.js';
import type { ReviewOptions } from '../review/options.js';
import { resolveRequest } from '../review/request.js';
import { createReviewer } from '../review/reviewer.js';
import { decide } from '../rubric/decide.js';
import { describeEdit } from '../rules/evidence/mutant-gap.js';
import { isUncaught } from '../rules/evidence/verdicts.js';
import { at, counted } from '../rules/evidence/wording.js';
import { suggestWith } from '../suggest/suggest.js';
import { summaryOf } from '../suggest/summary.js';
import { openJobs, type Unfinished, type Watchers } from './jobs.js';

const SHOWN_SO_FAR = 15;
const MOST_LISTED_CHARACTERS = 24_000;

export type Scope = Pick<ReviewOptions, 'files' | 'since' | 'depth' | 'mutant'>;

export interface Tools {
  review(scope: Scope, waitMs: number): Promise<string>;
  listGaps(files: string[], waitMs: number): Promise<string>;
  suggest(scope: Scope, write: boolean, waitMs: number): Promise<string>;
  explain(id: string): string;
  close(): Promise<void>;
}

function partial({ progress, verdicts }: Unfinished): string {
  const step = progress ? ` It is at the step "${progress.step}", ${progress.done} of ${progress.total}.` : '';
  const uncaught = verdicts.filter(isUncaught);
  return [
    `PARTIAL: the work goes on. Call again with the same arguments for the rest.${step}`,
    ...(verdicts.length > 0
      ? [`So far ${uncaught.length} of ${counted(verdicts.length, 'judged mutant')} are uncaught, yet to be confirmed.`]
      : []),
    ...uncaught.slice(0, SHOWN_SO_FAR).map((mutant) => `${at(mutant)} ${mutant.id} ${describeEdit(mutant)}`),
  ]
    .map(terminalText)
    .join('\n');
}

export function openTools(root: string, defaults: ReviewOptions): Tools {
  // Nothing is written to the project, so the cache and the suggested files live as long as the server.
  const scratch = makeScratchFolder();
  process.env.TEST_ARCHITECT_CACHE_DIR ??= path.join(scratch, 'cache');
  const options = { ...defaults, dir: root, out: scratch };
  attempt(() => copyFileSync(path.join(usualOut(root), 'witnesses.json'), path.join(scratch, 'witnesses.json')));
  const reviewer = createReviewer({ isLongLived: true });
  const jobs = openJobs();
  let last: (ReviewWithTexts & { state: string }) | undefined;

  async function stateOfFiles(): Promise<string> {
    const { config, omit } = await resolveRequest(options);
    return takeFingerprints(root, config, omit).everything;
  }
  /** A call goes on with an earlier one's job only while the files are as they were, unless that job changes them itself. */
  async function inBackground(
    question: unknown,
    waitMs: number,
    work: (watchers: Watchers, state: string) => Promise<string>,
    writes = false,
  ): Promise<string> {
    const state = await stateOfFiles();
    const answer = await jobs.run(JSON.stringify([question, writes || state]), waitMs, (watchers) =>
      work(watchers, state),
    );
    return typeof answer === 'string' ? answer : partial(answer);
  }
  async function reviewed(scope: Scope, { onVerdict, ...watchers }: Watchers, state: string): Promise<ReviewWithTexts> {
    const evidence = await reviewer.gather({ ...options, ...scope, ...watchers }, { onVerdict });
    const result = { review: decide(evidence), texts: evidence.texts, state };
    if (scope.mutant === undefined) last = result;
    return result;
  }

  return {
    review: (scope, waitMs) =>
      inBackground(['review', scope], waitMs, async (...job) => renderAgent(await reviewed(scope, ...job))),
    async listGaps(named, waitMs) {
      const files = resolveFiles(root, named);
      const list = (result: ReviewWithTexts): string => {
        const sources = files.every((file) => result.review.scope.source_files.includes(file)) ? files : [];
        const text = listSurvivors(result, sources, {});
        if (text.length <= MOST_LISTED_CHARACTERS) return text;
        return `${text.slice(0, text.lastIndexOf('\n\n', MOST_LISTED_CHARACTERS))}\n\nThere are more. Name files to see theirs.`;
      };
      const isKnown =
        last?.state === (await stateOfFiles()) && files.every((file) => last!.review.scope.source_files.includes(file));
      if (isKnown) return list(last!);
      return inBackground(['gaps', files], waitMs, async (...job) => list(await reviewed({ files }, ...job)));
    },
    suggest: (scope, write, waitMs) =>
      inBackground(
        ['suggest', scope, write],
        waitMs,
        async ({ signal, onProgress }) => {
          const { result } = await suggestWith(reviewer, { ...options, ...scope, write, signal, onProgress });
          const unwritten = new Map(write ? [] : result.suggestions.map((each) => [each.target_path, each.file_path]));
          const inPlace = result.suggestions.map((each) => ({ ...each, file_path: each.target_path }));
          return [
            summaryOf({ ...result, suggestions: write ? result.suggestions : inPlace }),
            ...[...unwritten].map(
              ([target, file]) =>
                `Not written. The text of ${target}:\n${readFileSync(path.resolve(root, file), 'utf8')}`,
            ),
          ].join('\n');
        },
        write,
      ),
    explain: (id) => explainId(id, () => last, {}, frameworkHere(root).advice.inOwnTerms),
    async close() {
      await jobs.cancel();
      await reviewer.close();
      removeTree(scratch);
    },
  };
}
