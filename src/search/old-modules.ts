// Older versions of a project's modules, under other names, so that one process can load both.
import MagicString from 'magic-string';
import path from 'node:path';
import { ts } from 'ts-morph';
import type { ProbeLayout } from '../model/probes.js';
import type { Overlay, Project } from '../model/project.js';
import { instrument } from '../mutation/instrument/instrument.js';
import { importsOf, reachable } from '../project/imports/graph.js';
import { openSyntax } from '../syntax/syntax.js';

export interface OldModules {
  /** The name of the old version of each of the wanted modules that has one. */
  names: Record<string, string>;
  texts: Overlay;
  /** Today's layout, and after it that of the old versions, whose probes end their endless loops. */
  layout: ProbeLayout;
}

function oldName(file: string): string {
  return path.posix.join(path.posix.dirname(file), `__old__${path.posix.basename(file)}`);
}

/** `old` holds the files that differ from today's. A module that imports one of them has an old version too. */
export function oldModules(project: Project, wanted: string[], old: Overlay, today: ProbeLayout): OldModules {
  const texts = {
    ...project.texts,
    ...Object.fromEntries([...old].filter(([, text]) => text !== null)),
  } as Project['texts'];
  const importsIn = (file: string): string[] => importsOf({ ...project, texts }, file);
  const loaded = [...reachable(wanted, importsIn)];
  const altered = reachable(
    loaded.filter((file) => old.has(file)),
    (file) => loaded.filter((other) => importsIn(other).includes(file)),
  );

  const renamed = [...altered].map((file) => {
    const text = new MagicString(texts[file]!);
    for (const { fileName, pos } of ts.preProcessFile(texts[file]!, true, true).importedFiles) {
      const target = project.resolveImport(file, fileName);
      const start = texts[file]!.indexOf(fileName, pos);
      if (target !== null && altered.has(target))
        text.update(
          start,
          start + fileName.length,
          `./${path.posix.relative(path.posix.dirname(file), oldName(target))}`,
        );
    }
    return [oldName(file), text.toString()] as const;
  });
  const code = instrument({
    syntax: openSyntax({ ...project, texts: Object.fromEntries(renamed) }),
    sources: renamed.map(([file]) => ({
      file,
      isCore: false,
      logic: 0,
      functions: [],
      sites: [],
      ignoredBecause: 'old',
    })),
    mutants: [],
    checkpoints: [],
  });
  const shifted = Object.entries(code.layout.files).map(([key, start]) => [
    key,
    { ...start, firstProbe: today.size + start.firstProbe },
  ]);
  return {
    names: Object.fromEntries(wanted.filter((file) => altered.has(file)).map((file) => [file, oldName(file)])),
    texts: new Map([...[...old].filter(([file]) => !Object.hasOwn(project.texts, file)), ...code.texts]),
    layout: { size: today.size + code.layout.size, files: { ...today.files, ...Object.fromEntries(shifted) } },
  };
}
