/** A project whose sources are each one expression in `age`, with its mutants and its instrumented form. */

const TEXTS = { 'src/adult.js': 'age >= 18', 'src/fare.js': 'age < 6 ? 0 : 3' };

function mutantOf(id, file, original, replacement) {
  const start = TEXTS[file].indexOf(original);
  return { id, file, original, replacement, span: { start, end: start + original.length }, functionId: null };
}

const INVERTED = mutantOf('inverted', 'src/adult.js', '>=', '<');
export const OVER_18 = mutantOf('over-18', 'src/adult.js', '>=', '>');
const DEARER = mutantOf('dearer', 'src/fare.js', '3', '4');

/** No instrumented source uses a probe from here on. */
export const SPARE_PROBE = 100;

export function instrumented(mutants = [INVERTED, OVER_18, DEARER]) {
  const files = Object.keys(TEXTS);
  const probesOf = (position) => {
    const reach = files.length + 2 * position;
    return { switch: position, reach, differed: reach + 1, mayDiffer: [reach + 1] };
  };
  const probes = new Map(mutants.map(({ id }, position) => [id, probesOf(position)]));
  const withSwitches = (file, loaded) => {
    const text = TEXTS[file];
    const own = mutants
      .filter((mutant) => mutant.file === file)
      .map(({ id, original, replacement }) => ({ ...probes.get(id), edited: text.replace(original, replacement) }));
    const counters = own.map(
      ({ reach, differed, edited }) => `hit(${reach}), (${edited}) !== (${text}) && hit(${differed}), `,
    );
    const switches = own.map((mutant) => `on === ${mutant.switch} ? (${mutant.edited}) : `);
    return `hit(${loaded}), ${counters.join('')}${switches.join('')}(${text})`;
  };
  return {
    texts: new Map(files.map((file, loaded) => [file, withSwitches(file, loaded)])),
    layout: { size: 2 * SPARE_PROBE, files: {} },
    functions: new Map(),
    sources: new Map(files.map((file, loaded) => [file, { loaded }])),
    mutants: probes,
  };
}
