import { Project as MorphProject, ts, type SourceFile } from 'ts-morph';
import type { Project } from '../model/project.js';

/** The project's code, parsed once. No library or package types are loaded: bindings resolve, outside types do not. */
export interface Syntax {
  project: Project;
  sourceFile(file: string): SourceFile;
  /** The project path of a parsed file. */
  pathOf(sourceFile: ts.SourceFile): string;
  checker(): ts.TypeChecker;
}

export function openSyntax(project: Project): Syntax {
  const morph = new MorphProject({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: {
      allowJs: true,
      jsx: ts.JsxEmit.Preserve,
      target: ts.ScriptTarget.ESNext,
      module: ts.ModuleKind.ESNext,
      types: [],
    },
    resolutionHost: () => ({
      resolveModuleNames: (specifiers, from) =>
        specifiers.map((specifier) => {
          const file = project.resolveImport(from.slice(1), specifier);
          return file !== null && file in project.texts ? { resolvedFileName: `/${file}` } : undefined;
        }),
    }),
  });
  const parsed = new Map<string, SourceFile>();
  for (const [file, text] of Object.entries(project.texts)) {
    // ts-morph drops a byte order mark; a space in its place keeps every offset true.
    parsed.set(file, morph.createSourceFile(`/${file}`, text.replace(/^\uFEFF/, ' ')));
  }
  return {
    project,
    sourceFile(file) {
      const sourceFile = parsed.get(file);
      if (!sourceFile) throw new Error(`${file} is not a file of the project`);
      return sourceFile;
    },
    pathOf: (sourceFile) => sourceFile.fileName.slice(1),
    checker: () => morph.getTypeChecker().compilerObject,
  };
}
