import type { Project } from '../model/project.js';
import { importsOf, reachable } from '../project/imports/graph.js';

/** A test file and the helpers it imports. */
export function testCodeOf(project: Project, test: string): string[] {
  return [...reachable([test], (file) => importsOf(project, file).filter((other) => project.support.includes(other)))];
}

/** The production files that a test imports, by itself or through a helper or a file that only passes exports on. */
export function subjectsOf(project: Project, test: string): string[] {
  const isSource = (file: string): boolean => project.sources.includes(file);
  const imported = testCodeOf(project, test).flatMap((file) => importsOf(project, file));
  return [...reachable(imported.filter(isSource), (file) => importsOf(project, file, 're-export').filter(isSource))];
}
