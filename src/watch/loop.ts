// Reviews a project after each save, on the same workers.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { ts } from 'ts-morph';
import { anySignal } from '../model/cancellation.js';
import type { Evidence } from '../model/evidence.js';
import type { JudgedMutant } from '../model/mutant.js';
import { readComponent } from '../project/components/component.js';
import { isCodeOrComponent, isComponent } from '../project/layout/names.js';
import type { ReviewOptions } from '../review/options.js';
import type { Preview } from '../review/request.js';
import { createReviewer } from '../review/reviewer.js';
import { isUncaught } from '../rules/evidence/verdicts.js';
import { lineAt } from '../syntax/source/nodes.js';
import { firstSyntaxError } from '../syntax/syntax-errors.js';
import { firstLook } from './first-look.js';
import { describeMovement } from './movement.js';

export interface LoopListener {
  /** Sentences on what the save has done. The first come before the review is over. */
  moved(sentences: string[]): void;
  reviewed(evidence: Evidence): void;
  /** No review could be made. The next save tries again. */
  failed(error: unknown): void;
}

export interface Loop {
  /** Cancels the review that is under way, and starts another. Resolves when that one has ended or been cancelled. */
  review(saved: string[]): Promise<void>;
  close(): Promise<void>;
}

/** One line on why a file does not parse. */
function syntaxProblem(root: string, file: string): string | undefined {
  if (!isCodeOrComponent(file) || !existsSync(path.join(root, file))) return undefined;
  const text = readFileSync(path.join(root, file), 'utf8');
  const component = isComponent(file) ? readComponent(root, file, text) : undefined;
  if (component && 'why' in component) return component.isRefused ? `${file}: ${component.why}` : undefined;
  const name = component ? `${file}.${component.lang}` : file;
  const parsed = ts.createSourceFile(name, component?.code ?? text, ts.ScriptTarget.ESNext);
  const error = firstSyntaxError(parsed);
  return error && `${file}:${lineAt(parsed, error.start)}: ${ts.flattenDiagnosticMessageText(error.messageText, ' ')}`;
}

export function openLoop(root: string, options: ReviewOptions, listener: LoopListener): Loop {
  const reviewer = createReviewer({ isLongLived: true });
  let last: Evidence | undefined;
  /** The verdicts that the user was last told of. */
  let told: JudgedMutant[] = [];
  /** Saved since the last review that ended. */
  const unreviewed = new Set<string>();
  let current = new AbortController();
  let turn = Promise.resolve();

  const tell = (verdicts: JudgedMutant[], ifNothingMoved: string[] = []): void => {
    const movement = describeMovement(told, verdicts);
    const sentences = movement.length > 0 ? movement : ifNothingMoved;
    told = verdicts;
    if (sentences.length > 0) listener.moved(sentences);
  };
  const previewOf = (earlier: Evidence, saved: string[]): Preview => ({
    choose: (parsed, mutants) => firstLook(earlier, saved, parsed, mutants),
    onFailing: (test) => listener.moved([`${test.file}:${test.line} fails: ${test.error?.split('\n')[0]}`]),
    onVerdicts(judged, all) {
      const known = new Map([...told, ...judged].map((mutant) => [mutant.id, mutant]));
      const verdicts = all.flatMap(({ id }) => known.get(id) ?? []);
      // That is an answer too. It gives no total, since a first look does not see the kills that a test has lost.
      tell(verdicts, judged.some(isUncaught) ? ['nothing more caught so far'] : []);
    },
  });

  async function run(justSaved: string[], signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const saved = [...unreviewed];
    // A file that did not parse before either, such as one with Flow types or a broken fixture, is not half typed.
    const [problem] = justSaved
      .filter((file) => !last?.unmeasured.some((each) => each.file === file))
      .flatMap((file) => syntaxProblem(root, file) ?? []);
    if (problem) return listener.failed(problem);
    const evidence = await reviewer.gather(
      { ...options, dir: root, signal },
      { preview: last && previewOf(last, saved) },
    );
    signal.throwIfAborted();
    unreviewed.clear();
    // A suite that does not run has no verdicts, and the next save is measured against those from before it broke.
    if (evidence.run && last) tell(evidence.mutants);
    if (evidence.run) [last, told] = [evidence, evidence.mutants];
    listener.reviewed(evidence);
  }

  return {
    review(saved) {
      for (const file of saved) unreviewed.add(file);
      current.abort();
      current = new AbortController();
      const signal = anySignal(current.signal, options.signal);
      turn = turn
        .then(() => run(saved, signal))
        .catch((error: unknown) => void (signal.aborted || listener.failed(error)));
      return turn;
    },
    async close() {
      current.abort();
      await turn;
      await reviewer.close();
    },
  };
}
