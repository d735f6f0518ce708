import { existsSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { oneOf, FRAMEWORKS } from '../../frameworks/conventions.js';
import type { Project } from '../../model/project.js';
import { readImports } from '../../project/imports/graph.js';
import { isCodeOrComponent, withoutComments } from '../../project/layout/names.js';
import { MAX_FILE_BYTES } from '../../project/layout/tree.js';
import { findPnpPackage } from '../../project/copy/plug-and-play.js';
import { folderOf, foldersUpFrom } from '../../project/paths.js';

/** What a file depends on when it runs. */
export interface Module {
  imports: string[];
  /** It may run project code that no import names: in a child process or worker, or through a computed or unknown import. */
  loadsUnseen: boolean;
  readsFiles: boolean;
}

const RUNS_CODE = new RegExp(
  `^(node:)?(child_process|worker_threads|cluster|vm)$|^(execa|tinyexec|nano-spawn|cross-spawn|zx|shelljs|node-pty|piscina|tinypool|workerpool|jiti|tsx|${oneOf(FRAMEWORKS.flatMap(({ loaders }) => loaders))}|miniflare|wrangler|cloudflare:test)(/|$)|auto-?(import|load)|unplugin-(vue-)?components|nuxt`,
);
const READS_FILES = /^(node:)?fs(\/promises)?$|^(fs-extra|graceful-fs|dotenv|glob|globby|fast-glob|tinyglobby)(\/|$)/;
const NAMES_A_PATH =
  /\btoMatchFileSnapshot\b|\bimport\.meta\.(url|dirname)\b|\b__dirname\b|\bprocess\.cwd\b|['"`][^'"`\n]*fixtures?\//;

/** Whether an import in a file under `root` names an installed package. */
export function installedPackages(root: string): (from: string, specifier: string) => boolean {
  const installed = new Map<string, boolean>();
  return (from, specifier) => {
    const name = /^(@[\w.-]+\/)?\w[\w.-]*/.exec(specifier)?.[0];
    if (name === undefined) return false;
    const key = `${folderOf(from)}\0${name}`;
    const isIn = (dir: string): boolean =>
      [name, `@types/${name}`].some((folder) => existsSync(path.join(dir, 'node_modules', folder)));
    const folder = path.join(root, folderOf(from));
    if (!installed.has(key))
      installed.set(key, foldersUpFrom(folder).some(isIn) || findPnpPackage(folder, name) !== undefined);
    return installed.get(key) ?? false;
  };
}

export function readModules(project: Project): (file: string) => Module {
  const isPackage = installedPackages(project.root);

  function read(file: string): Module {
    if (!isCodeOrComponent(file)) return { imports: [], loadsUnseen: false, readsFiles: false };
    const text = project.texts[file] ?? textOnDisk(path.join(project.root, file));
    if (text === null) return { imports: [], loadsUnseen: true, readsFiles: false };
    const { imports, isComplete } = readImports(file, text);
    const loaded = imports
      .filter(({ kind }) => kind !== 'type')
      .map(({ specifier }) => ({ specifier, target: project.resolveImport(file, specifier) }));
    const mayRunCode = (specifier: string): boolean =>
      RUNS_CODE.test(specifier) || (!isBuiltin(specifier) && !isPackage(file, specifier));
    return {
      imports: loaded.flatMap(({ target }) => target ?? []),
      loadsUnseen: !isComplete || loaded.some(({ specifier, target }) => target === null && mayRunCode(specifier)),
      readsFiles:
        NAMES_A_PATH.test(withoutComments(text)) || loaded.some(({ specifier }) => READS_FILES.test(specifier)),
    };
  }

  const known = new Map<string, Module>();
  return (file) => known.get(file) ?? (known.set(file, read(file)).get(file) as Module);
}

/** For files that the review leaves out but imports pass through. */
function textOnDisk(file: string): string | null {
  return existsSync(file) && statSync(file).size <= MAX_FILE_BYTES ? readFileSync(file, 'utf8') : null;
}
