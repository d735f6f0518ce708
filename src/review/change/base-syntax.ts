import type { Project } from '../../model/project.js';
import { isCodeOrComponent, looksLikeTest } from '../../project/layout/names.js';
import { openSyntax, type Syntax } from '../../syntax/syntax.js';
import type { Diff } from './diff.js';

/** The changed sources and tests as the base had them, with the helpers that it takes to recognise a test. Nothing else is parsed twice. */
export function openBaseSyntax(diff: Diff, project: Project): Syntax {
  const textAtBase = (file: string): string | null =>
    (diff.baseOverlay.has(file) ? diff.baseOverlay.get(file) : project.texts[file]) ?? null;
  const changed = diff.files.flatMap(({ now, was }) =>
    was !== null && isCodeOrComponent(was) && textAtBase(was) !== null ? [{ now, was }] : [],
  );
  const tests = changed
    .filter(({ now, was }) => project.tests.includes(now ?? '') || looksLikeTest(was, textAtBase))
    .map(({ was }) => was);
  const sources = changed
    .filter(({ now, was }) => (now === null ? !tests.includes(was) : project.sources.includes(now)))
    .map(({ was }) => was);
  const isListed = (file: string): boolean => tests.includes(file) || sources.includes(file);
  const helpers = tests.length > 0 ? project.support : [];
  const support = [...new Set([...helpers, ...changed.map(({ was }) => was)])].filter(
    (file) => !isListed(file) && textAtBase(file) !== null,
  );
  const texts = Object.fromEntries([...sources, ...tests, ...support].map((file) => [file, textAtBase(file) ?? '']));
  return openSyntax({ ...project, sources, tests, support, texts });
}
