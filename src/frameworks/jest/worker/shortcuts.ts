// Jest loads every module anew for each run of a file, its own too. Their texts and their bytecode can be kept.
import vm from 'node:vm';

type DynamicImport = (...args: never[]) => unknown;

interface CompileOptions {
  filename?: string;
  columnOffset?: number;
  importModuleDynamically?: DynamicImport;
  parsingContext?: vm.Context;
}

/** Has `vm` compile each of Jest's modules once. Jest 29 makes a script of a module, and Jest 30 a function. */
export function keepCompiledScripts(): void {
  const { Script, compileFunction } = vm;
  const kept = new Map<string, { code: string; script: vm.Script; dynamicImport: DynamicImport }>();
  const isJests = (options?: CompileOptions): options is Required<CompileOptions> =>
    typeof options?.importModuleDynamically === 'function' && typeof options.filename === 'string';
  const scriptFor = (code: string, options: Required<CompileOptions>, [opening, closing] = ['', '']): vm.Script => {
    const { filename, importModuleDynamically: dynamicImport } = options;
    const key = opening + filename;
    const known = kept.get(key);
    // The callback leads to the run that is going on.
    if (known?.code === code) return Object.assign(known, { dynamicImport }).script;
    const script = new Script(opening + code + closing, {
      filename,
      columnOffset: options.columnOffset ?? -opening.length,
      importModuleDynamically: (...args) => kept.get(key)!.dynamicImport(...(args as unknown as never[])) as never,
    });
    kept.set(key, { code, script, dynamicImport });
    return script;
  };

  Object.assign(vm, {
    Script: new Proxy(Script, {
      construct: (_, args: [string, CompileOptions?], kind) =>
        isJests(args[1]) ? scriptFor(args[0], args[1]) : Reflect.construct(Script, args, kind),
    }),
    compileFunction(code: string, parameters?: string[], options?: CompileOptions): unknown {
      if (!isJests(options) || !options.parsingContext || code.startsWith('#!'))
        return compileFunction(code, parameters, options as vm.CompileFunctionOptions);
      return scriptFor(code, options, [`(function(${parameters?.join()}){`, '\n})']).runInContext(
        options.parsingContext,
      );
    },
  });
}

const isInPackage = (file: string): boolean => /node_modules[\\/]/.test(file);
const packageTexts = new Map<string, string>();

/** In place of the texts that Jest has read during one run. Only a package's last longer, since a test may write any other file. */
export class FileTexts extends Map<string, string> {
  override get(file: string): string | undefined {
    return packageTexts.get(file) ?? super.get(file);
  }

  override set(file: string, text: string): this {
    if (isInPackage(file)) packageTexts.set(file, text);
    return super.set(file, text);
  }
}

export interface Script {
  code: string;
}

/** What a runtime turns a module's text into a script with. */
export interface ScriptTransformer {
  transform(file: string, options: Record<string, unknown>, source: string): Script;
  transformAsync(file: string, options: Record<string, unknown>, source: string): Promise<Script>;
  transformJson(file: string, options: unknown, source: string): string;
}

const packageScripts = new Map<string, Script>();

/** Spares the look at each package file's age, and tells of every other module that is loaded. */
export function watchTransformer(
  transformer: ScriptTransformer,
  onModule: (file: string, code?: string) => void,
): void {
  const { transform, transformAsync, transformJson } = transformer;
  transformer.transform = (file, options, source) => {
    const script = packageScripts.get(file) ?? transform.call(transformer, file, options, source);
    if (isInPackage(file)) packageScripts.set(file, script);
    else onModule(file, script.code);
    return script;
  };
  transformer.transformAsync = async (file, options, source) => {
    const script = await transformAsync.call(transformer, file, options, source);
    onModule(file, script.code);
    return script;
  };
  transformer.transformJson = (file, options, source) => (
    onModule(file),
    transformJson.call(transformer, file, options, source)
  );
}
