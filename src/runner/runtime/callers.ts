/** The files of the calls that led to a spy, nearest first. */
export function callersOfSpy(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = 50;
  Error.prepareStackTrace = (_, frames) => frames;
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return frames
    .slice(3)
    .filter((frame) => !frame.isAsync())
    .map((frame) => frame.getFileName() ?? 'node:');
}
