import type { Project } from '../model/project.js';
import { reachable, specifiersIn } from '../project/imports/graph.js';

export function importsOf(project: Project, file: string): string[] {
  return specifiersIn(project.texts[file] ?? '').flatMap((specifier) => project.resolveImport(file, specifier) ?? []);
}

/** A test file and the helpers it imports. */
export function testCodeOf(project: Project, test: string): string[] {
  return [...reachable([test], (file) => importsOf(project, file).filter((other) => project.support.includes(other)))];
}

/** The production files that a test imports, by itself or through a helper or a file that only passes exports on. */
export function subjectsOf(project: Project, test: string): string[] {
  const isSource = (file: string): boolean => project.sources.includes(file);
  const passedOn = (file: string): string[] => {
    const exportLines = project.texts[file]?.match(/^export\s+(?:\*|\{)[^;'"]*from\s*['"][^'"]+['"]/gm) ?? [];
    return specifiersIn(exportLines.join('\n'))
      .flatMap((specifier) => project.resolveImport(file, specifier) ?? [])
      .filter(isSource);
  };
  return [
    ...reachable(
      testCodeOf(project, test)
        .flatMap((file) => importsOf(project, file))
        .filter(isSource),
      passedOn,
    ),
  ];
}
