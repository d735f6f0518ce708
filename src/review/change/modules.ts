import { existsSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { oneOf, RUN_FRAMEWORKS } from '../../frameworks/conventions.js';
import type { Project } from '../../model/project.js';
import { specifiersIn, withoutComments } from '../../project/imports/graph.js';
import { isCode, isComponent } from '../../project/layout/names.js';
import { MAX_FILE_BYTES } from '../../project/layout/tree.js';
import { folderOf, foldersUpFrom } from '../../project/paths.js';

/** What a file depends on when it runs. */
export interface Module {
  imports: string[];
  /** It may run project code that no import names: in a child process or worker, or through a computed or unknown import. */
  loadsUnseen: boolean;
  readsFiles: boolean;
}

const RUNS_CODE = new RegExp(
  `^(node:)?(child_process|worker_threads|cluster|vm)$|^(execa|tinyexec|nano-spawn|cross-spawn|zx|shelljs|node-pty|piscina|tinypool|workerpool|jiti|tsx|${oneOf(RUN_FRAMEWORKS.flatMap(({ loaders }) => loaders))}|miniflare|wrangler|cloudflare:test)(/|$)|auto-?(import|load)|nuxt`,
);
const COMPUTED_IMPORT =
  /\b(import|require|importActual)\s*\(\s*(?!(\/\*.*?\*\/\s*)*(['"][^'"]*['"]|`[^`$]*`)\s*[,)]|\s)|\bimport\.meta\.glob\b|\bnew\s+(Shared)?Worker\s*\(/;
const READS_FILES = /^(node:)?fs(\/promises)?$|^(fs-extra|graceful-fs|dotenv|glob|globby|fast-glob|tinyglobby)(\/|$)/;
const NAMES_A_PATH =
  /\btoMatchFileSnapshot\b|\bimport\.meta\.(url|dirname)\b|\b__dirname\b|\bprocess\.cwd\b|['"`][^'"`\n]*fixtures?\//;
const TYPE_IMPORT = /^[ \t]*(import|export)\s+type\s+(\{[^}]*\}|\*(\s+as\s+\w+)?|\w+)\s*from\s*['"].*?['"]/gm;

export function readModules(project: Project): (file: string) => Module {
  const installed = new Map<string, boolean>();
  const isPackage = (from: string, specifier: string): boolean => {
    const name = /^(@[\w.-]+\/)?\w[\w.-]*/.exec(specifier)?.[0];
    if (name === undefined) return false;
    const key = `${folderOf(from)}\0${name}`;
    const isIn = (dir: string): boolean =>
      [name, `@types/${name}`].some((folder) => existsSync(path.join(dir, 'node_modules', folder)));
    if (!installed.has(key)) installed.set(key, foldersUpFrom(path.join(project.root, folderOf(from))).some(isIn));
    return installed.get(key) ?? false;
  };

  function read(file: string): Module {
    if (!isCode(file) && !isComponent(file)) return { imports: [], loadsUnseen: false, readsFiles: false };
    const whole = project.texts[file] ?? textOnDisk(path.join(project.root, file));
    const text = withoutComments(whole ?? '').replace(TYPE_IMPORT, '');
    // A message such as "cannot convert from 'a' to 'b'" is no import that failed to resolve.
    const declared = new Set(specifiersIn(text.replace(/^(?![ \t]*(import|export|\})).*?\bfrom\s*['"`]/gm, '')));
    const specifiers = specifiersIn(text).map((specifier) => ({
      specifier,
      target: project.resolveImport(file, specifier),
    }));
    const isUnknown = (specifier: string): boolean =>
      declared.has(specifier) && !isBuiltin(specifier) && !isPackage(file, specifier);
    const unseen = specifiers.some(
      ({ specifier, target }) => target === null && (RUNS_CODE.test(specifier) || isUnknown(specifier)),
    );
    return {
      imports: specifiers.flatMap(({ target }) => target ?? []),
      loadsUnseen: whole === null || unseen || COMPUTED_IMPORT.test(text),
      readsFiles: NAMES_A_PATH.test(text) || specifiers.some(({ specifier }) => READS_FILES.test(specifier)),
    };
  }

  const known = new Map<string, Module>();
  return (file) => known.get(file) ?? (known.set(file, read(file)).get(file) as Module);
}

/** For files that the review leaves out but imports pass through. */
function textOnDisk(file: string): string | null {
  return existsSync(file) && statSync(file).size <= MAX_FILE_BYTES ? readFileSync(file, 'utf8') : null;
}
