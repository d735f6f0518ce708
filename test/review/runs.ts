/** Plain results of trials, as a runner gives them. */

export const ranTest = (title, rest = {}) => ({
  path: [title],
  suites: [],
  line: 1,
  state: 'passed',
  ms: 1,
  limitMs: 5000,
  ...rest,
});

export function resultOf({ tests = [], ...rest } = {}) {
  return {
    end: 'done',
    tests: tests.map((each, index) => ({ index, ...each })),
    ran: [...tests.keys()],
    errors: [],
    fresh: true,
    effects: [],
    outside: [],
    watched: 0,
    staleCode: false,
    loopRounds: 0,
    ms: 1,
    memoryMb: 1,
    ...rest,
  };
}

export const dryRunOf = (file, { probed = true, ...result } = {}) => ({
  file: { file, project: '' },
  probed,
  result: resultOf(result),
});

export function codeOf({ functions = {}, sites = {}, checkpoints = {}, sources = {} } = {}) {
  const mapOf = (record) => new Map(Object.entries(record));
  return { functions: mapOf(functions), sites: mapOf(sites), checkpoints: mapOf(checkpoints), sources: mapOf(sources) };
}
