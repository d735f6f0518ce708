import { Project as MorphProject, ts, type SourceFile } from 'ts-morph';
import { components } from './source/components.js';
import { isCode, isComponent } from '../project/layout/names.js';
import { readComponent, type Component } from '../project/components/component.js';
import type { Project } from '../model/project.js';
import { nodesTooDeep, unlessTooDeep } from './depth.js';

/** The project's code, parsed once. No library or package types are loaded: bindings resolve, outside types do not. */
export interface Syntax {
  project: Project;
  sourceFile(file: string): SourceFile;
  /** The project path of a parsed file. */
  pathOf(sourceFile: ts.SourceFile): string;
  checker(): ts.TypeChecker;
  /** Files that nest too deeply to be read. They are parsed as if they were empty. */
  tooDeep: Set<string>;
}

const DIALECTS = { js: ts.ScriptKind.JS, jsx: ts.ScriptKind.JSX, ts: ts.ScriptKind.TS, tsx: ts.ScriptKind.TSX };

function componentIn(root: string, file: string, text: string): Component | undefined {
  const read = isComponent(file) ? readComponent(root, file, text) : undefined;
  return read && 'why' in read ? undefined : read;
}

export function openSyntax(project: Project): Syntax {
  const morph = new MorphProject({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: {
      allowJs: true,
      allowNonTsExtensions: true,
      jsx: ts.JsxEmit.Preserve,
      target: ts.ScriptTarget.ESNext,
      module: ts.ModuleKind.ESNext,
      types: [],
    },
    resolutionHost: () => ({
      resolveModuleNames: (specifiers, from) =>
        specifiers.map((specifier) => {
          const file = project.resolveImport(from.slice(1), specifier);
          return file !== null && isCode(file) && file in project.texts ? { resolvedFileName: `/${file}` } : undefined;
        }),
    }),
  });
  const parsed = new Map<string, SourceFile>();
  const tooDeep = new Set<string>();
  for (const [file, text] of Object.entries(project.texts)) {
    const component = componentIn(project.root, file, text);
    // ts-morph drops a byte order mark; a space in its place keeps every offset true.
    const code = isComponent(file) ? (component?.code ?? '') : text.replace(/^\uFEFF/, ' ');
    const scriptKind = component && DIALECTS[component.lang];
    const whole = unlessTooDeep(() => morph.createSourceFile(`/${file}`, code, { scriptKind }));
    if (whole && component) components.set(whole.compilerNode, component);
    const isRead = whole !== null && nodesTooDeep(whole.compilerNode).length === 0;
    if (!isRead) tooDeep.add(file);
    if (!isRead) whole?.forget();
    parsed.set(file, isRead ? whole : morph.createSourceFile(`/${file}`, '', { overwrite: true }));
  }
  return {
    project,
    tooDeep,
    sourceFile(file) {
      const sourceFile = parsed.get(file);
      if (!sourceFile) throw new Error(`${file} is not a file of the project`);
      return sourceFile;
    },
    pathOf: (sourceFile) => sourceFile.fileName.slice(1),
    checker: () => morph.getTypeChecker().compilerObject,
  };
}
