import type { Evidence } from '../model/evidence.js';
import { generatedReason } from '../project/layout/generated.js';
import { MOST_DEPTH } from '../syntax/depth.js';
import { unreadLogic } from '../syntax/source/unread-logic.js';
import type { Diff } from './change/diff.js';
import { keptLines } from './change/line-diff.js';
import type { ParsedProject } from './load-project.js';

/** The components and the files that have syntax errors or nest too deeply, each with the logic that it has in scope. */
export function unreadFiles(
  { project, syntax, syntaxErrors }: ParsedProject,
  diff: Diff | null,
): Evidence['unmeasured'] {
  const unparsed = [
    ...syntaxErrors.map(({ file, line, message }) => ({ file, why: `syntax error on line ${line}: ${message}` })),
    ...[...syntax.tooDeep].map((file) => ({ file, why: `its code nests more than ${MOST_DEPTH} levels deep` })),
  ].map(({ file, why }) => ({ file, why, text: project.sources.includes(file) ? project.texts[file]! : '' }));
  return [...project.unmeasured, ...unparsed].map(({ file, why, text }) => {
    const isExcused = generatedReason(file, text) && !project.held?.sources.includes(file);
    const isInScope = isExcused ? undefined : linesInScope(file, text, diff);
    return { file, why, logic: isInScope ? unreadLogic(file, text, isInScope) : [] };
  });
}

/** Undefined for a file that the change leaves alone. */
function linesInScope(file: string, text: string, diff: Diff | null): ((line: number) => boolean) | undefined {
  if (!diff) return () => true;
  const changed = diff.files.find(({ now }) => now === file);
  if (!changed) return undefined;
  const kept = keptLines((changed.was !== null && diff.baseOverlay.get(changed.was)) || '', text);
  return (line) => !kept.has(line);
}
