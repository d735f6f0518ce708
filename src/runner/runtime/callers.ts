const OWN_FOLDER = new URL('.', import.meta.url).href;

/** The files of the calls that led to a spy, nearest first. None while another stack is being put into words. */
export function callersOfSpy(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = 50;
  Error.prepareStackTrace = (_, frames) => frames;
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return (Array.isArray(frames) ? frames : [])
    .slice(3)
    .filter((frame) => !frame.isAsync())
    .map((frame) => frame.getFileName() ?? 'node:');
}

/** The test frameworks whose workers load the project's modules themselves, and the compilers that they do it with. */
const TOOLS =
  /node_modules[\\/](jest-\w[\w-]*|@jest|mocha|ts-node|tsx|typescript|@?esbuild[\w-]*|@babel|@swc[\w-]*|@?oxc[\w-]*|@?unrs[\w-]*|jiti|(@cspotcode.)?source-map-support|get-tsconfig|tsconfig-paths|browserslist)[\\/]/;
/** These act for whoever calls them. */
const GO_BETWEENS =
  /^node:(?!internal\/modules\/)|[\\/]sandbox[\\/]guard[\\/]|\.pnp\.cjs$|node_modules[\\/](graceful-fs|write-file-atomic|glob|path-scurry|find-up|locate-path|path-exists|escalade|yargs[\w-]*)[\\/]/;

export const isTool = (file: string): boolean => TOOLS.test(file);

/** Whether Node's loader, one of the tools or a reader of source maps has called a spy, and not the tests. */
export function isCalledByTool(): boolean {
  const callers = callersOfSpy();
  const caller = callers.find((file) => !GO_BETWEENS.test(file) && !file.startsWith(OWN_FOLDER)) ?? '';
  return callers.length === 0 || caller.startsWith('node:') || isTool(caller);
}
