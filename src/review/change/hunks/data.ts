// JSON that production code imports is production code. An edited file of it is one hunk.
import path from 'node:path';
import { ts } from 'ts-morph';
import { importsOf } from '../../../project/imports/graph.js';
import { readUserText } from '../../../project/user-files.js';
import { emittedOf } from '../../../syntax/source/emitted.js';
import type { Syntax } from '../../../syntax/syntax.js';
import type { Diff } from '../diff.js';
import { isSetting } from '../settings.js';
import { usesOfModule } from './imports.js';
import type { Piece } from './pieces.js';

export interface EditedData {
  old: string;
  text: string;
  piece: Piece;
  user: string;
}

export function editedData({ files, baseOverlay }: Diff, syntax: Syntax, sources: Set<string>): EditedData[] {
  const { project } = syntax;
  const codeOf = (file: string, text: string): string =>
    emittedOf(ts.createSourceFile(file, text, ts.ScriptTarget.JSON, true)).code;
  return files.flatMap(({ now: file, was }) => {
    const old = baseOverlay.get(was ?? '');
    if (!file?.endsWith('.json') || isSetting(file) || !old) return [];
    const users = [...sources]
      .filter((source) => importsOf(project, source).includes(file))
      .map((source) => syntax.sourceFile(source).compilerNode);
    const marks = users.flatMap((user) =>
      usesOfModule(user, (specifier) => project.resolveImport(syntax.pathOf(user), specifier) === file),
    );
    if (marks.length === 0) return [];
    const text = readUserText(path.join(project.root, file));
    if (codeOf(file, old) === codeOf(file, text)) return [];
    const piece: Piece = {
      ...{ file, role: 'edit', within: marks[0]!, marks, undo: [{ start: 0, end: text.length, replacement: old }] },
      ...{ before: [], after: [], written: [], gone: [], fresh: [], oldUses: new Set(), newUses: new Set() },
    };
    return { old, text, piece, user: syntax.pathOf(piece.within.getSourceFile()) };
  });
}
