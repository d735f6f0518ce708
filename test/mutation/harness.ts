import { ts } from 'ts-morph';
import { PROBES_GLOBAL } from '../../src/model/probes.js';
import { instrument } from '../../src/mutation/instrument/instrument.js';
import { chooseMutants } from '../../src/mutation/make/choose-mutants.js';
import { createProbes } from '../../src/runner/runtime/probes.js';
import { readWaivers } from '../../src/syntax/comments.js';
import { readSources } from '../../src/syntax/source/read-sources.js';
import { syntaxOf } from '../support/syntax.js';

/** Stands in where a test is about ts-morph's mutants alone, since Stryker takes a second to load. */
const WITHOUT_STRYKER = { discover: async () => new Map(), close: async () => {} };

export async function choose(texts, { config = {}, root, ...options } = {}) {
  const syntax = syntaxOf(texts, config);
  if (root) syntax.project.root = root;
  const sources = readSources(syntax);
  const choice = await chooseMutants({
    syntax,
    sources,
    waivers: readWaivers(syntax),
    depth: 'full',
    seed: 1,
    change: null,
    stryker: WITHOUT_STRYKER,
    ...options,
  });
  return { syntax, sources, ...choice };
}

export async function prepare(texts, { checkpoints = [], ...options } = {}) {
  const chosen = await choose(texts, options);
  return { ...chosen, instrumented: instrument({ ...chosen, checkpoints }) };
}

export function realEdit(text, { span, replacement }) {
  return text.slice(0, span.start) + replacement + text.slice(span.end);
}

/** The source after each edit that one mutator makes. */
export async function mutatedBy(mutator, source, config?) {
  const { mutants } = await choose({ 'a.ts': source }, { config });
  return mutants.filter((mutant) => mutant.mutator === mutator).map((mutant) => realEdit(source, mutant));
}

/** The config of a mutator named `own`, which replaces the first `text` of a file. */
export function replacing(text, replacement) {
  const mutate = (node) => {
    const start = node.getSourceFile().getFullText().indexOf(text);
    return node === node.getSourceFile().getStatements()[0] ? [{ start, end: start + text.length, replacement }] : [];
  };
  return { mutators: [{ name: 'own', family: 'other', mutate }] };
}

/** The innermost node of a file whose code is `code`. */
export function nodeIn(text, code, file = 'a.tsx') {
  return syntaxOf({ [file]: text })
    .sourceFile(file)
    .getDescendants()
    .findLast((node) => node.getText() === code && node.getKind() !== ts.SyntaxKind.SyntaxList).compilerNode;
}

/** A function that evaluates the text as a CommonJS module with these probes, and returns its exports. */
export function compile(file, text) {
  const compilerOptions = {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.CommonJS,
    jsx: ts.JsxEmit.React,
    jsxFactory: 'h',
  };
  const run = new Function(
    'module',
    'exports',
    'globalThis',
    file.endsWith('.js') ? text : ts.transpileModule(text, { fileName: file, compilerOptions }).outputText,
  );
  return (probes) => {
    const module = { exports: {} };
    run(module, module.exports, { [PROBES_GLOBAL]: probes });
    return module.exports;
  };
}

export function probesFor(instrumented, options = {}) {
  return createProbes({ layout: instrumented.layout, mutant: -1, observe: true, ...options });
}
