import { ts } from 'ts-morph';
import { hasModifier, isFunction, unwrap } from '../../syntax/source/nodes.js';
import type { Syntax } from '../../syntax/syntax.js';
import {
  ANY,
  misfit,
  optionsOf,
  shapeOfValues,
  type Api,
  type Callable,
  type Parameter,
  type Shape,
} from '../inputs/api.js';
import { calleeKey, nameOfExport, type Scenario } from '../scenario/scenario.js';
import type { Exports } from './exports.js';
import { guessShape, literalShape, shapeReader } from './shapes.js';

const { SyntaxKind } = ts;

function isHidden(member: ts.Node): boolean {
  const isTagged = ts
    .getJSDocTags(member)
    .some(({ tagName }) => ['private', 'protected', 'internal'].includes(tagName.text));
  return isTagged || hasModifier(member, SyntaxKind.PrivateKeyword) || hasModifier(member, SyntaxKind.ProtectedKeyword);
}

/** Returns a function that says what a test of some source files may call, given the calls that the suite made. */
export function apiReader(syntax: Syntax, exports: Exports): (files: string[], seeds: Scenario[]) => Api {
  const checker = syntax.checker();
  const readShape = shapeReader(checker);
  const classes = readClasses(syntax);
  const byFile = new Map<string, Api['callables']>();

  function parametersOf(declaration: ts.SignatureDeclaration | ts.JSDocSignature | undefined): Parameter[] {
    const declared = declaration && !ts.isJSDocSignature(declaration) ? declaration.parameters : [];
    return declared
      .filter(({ name }) => name.getText() !== 'this')
      .map((parameter) => {
        const type = parameter.type ?? ts.getJSDocType(parameter);
        const rest = parameter.dotDotDotToken !== undefined;
        const optional = rest || checker.isOptionalParameter(parameter) || parameter.initializer !== undefined;
        let shape = readShape(type);
        if (rest) shape = optionsOf(shape).flatMap((option) => (option.kind === 'array' ? [option.of] : []))[0] ?? ANY;
        else if (shape === ANY) shape = { kind: 'any', usual: guessShape(parameter) };
        else if (optional) shape = { kind: 'union', options: [shape, literalShape(undefined)] };
        return { name: ts.isIdentifier(parameter.name) ? parameter.name.text : 'options', shape, optional, rest };
      });
  }

  /** Of several overloads, the one that takes the most. */
  const widest = (signatures: readonly ts.Signature[]): ts.Signature | undefined =>
    signatures.toSorted((a, b) => b.parameters.length - a.parameters.length)[0];

  function readFile(file: string): Api['callables'] {
    const callables: Api['callables'] = new Map();
    for (const [root, symbol] of exports.of(file)) {
      const type = checker.getTypeOfSymbol(symbol);
      const isClass = (symbol.flags & ts.SymbolFlags.Class) !== 0;
      const add = (path: string[], signature: ts.Signature | undefined, constructs?: string): unknown =>
        signature &&
        callables.set([root, ...path].join('.'), {
          file,
          parameters: parametersOf(signature.declaration),
          callee: { kind: 'ref', root, path },
          constructs,
        });
      const made =
        isClass && !hasModifier(symbol.valueDeclaration!, SyntaxKind.AbstractKeyword)
          ? widest(type.getConstructSignatures())
          : undefined;
      const className = ts.getNameOfDeclaration(symbol.valueDeclaration)?.getText() ?? nameOfExport(root);
      if (!isClass) add([], widest(type.getCallSignatures()));
      else if (!made?.declaration || !isHidden(made.declaration)) add([], made, className);
      for (const member of type.getProperties()) {
        const isOwn = member.valueDeclaration?.getSourceFile() === symbol.valueDeclaration!.getSourceFile();
        if (isOwn && !member.name.startsWith('_') && !isHidden(member.valueDeclaration!))
          add([member.name], widest(checker.getTypeOfSymbol(member).getCallSignatures()));
      }
    }
    const visit = (node: ts.Node): void => {
      const held =
        (ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node)) &&
        node.initializer
          ? unwrap(node.initializer)
          : node;
      const name = (node as ts.NamedDeclaration).name;
      if (isFunction(held) && name && ts.isIdentifier(name) && !ts.isAccessor(held)) {
        const method: Callable = { file, parameters: parametersOf(held) };
        if (ts.isClassLike(node.parent)) callables.set(`${node.parent.name?.text ?? ''}.${name.text}`, method);
        // An object that a function returns has no class: its methods are known by name alone.
        if (!callables.has(`.${name.text}`) || ts.isObjectLiteralExpression(node.parent))
          callables.set(`.${name.text}`, method);
      }
      node.forEachChild(visit);
    };
    visit(syntax.sourceFile(file).compilerNode);
    return callables;
  }

  return (files, seeds) => {
    for (const file of files) if (!byFile.has(file)) byFile.set(file, readFile(file));
    // The first file's methods win over namesakes in the others.
    const callables = new Map(files.toReversed().flatMap((file) => [...byFile.get(file)!]));
    for (const [key, callable] of callables)
      callables.set(
        key,
        withRecordedShapes(
          callable,
          seeds.flat().filter((step) => calleeKey(step) === key),
        ),
      );
    return { callables, classes };
  };
}

/** What the suite passes to an untyped parameter says more than any guess. A type that most of its calls break was misread. */
function withRecordedShapes(callable: Callable, calls: Scenario): Callable {
  const parameters = callable.parameters.map((parameter, index): Parameter => {
    const passed = calls.filter(({ args }) => index < args.length).map(({ args }) => args[index]);
    const { shape } = parameter;
    const isMisread = 2 * passed.filter((value) => misfit(value, shape, false) > 0).length > passed.length;
    if (passed.length === 0 || (shape.kind !== 'any' && !isMisread)) return parameter;
    const usual: Shape = {
      kind: 'union',
      options: [shapeOfValues(passed), ...(shape.kind !== 'any' ? [shape] : shape.usual ? [shape.usual] : [])],
    };
    return {
      ...parameter,
      shape: { kind: 'any', usual },
      optional: parameter.optional || passed.length < calls.length,
    };
  });
  return { ...callable, parameters };
}

function readClasses(syntax: Syntax): Api['classes'] {
  const own = new Map<string, { hidden: string[]; base?: string }>();
  const visit = (node: ts.Node): void => {
    const name = ts.isClassLike(node) ? ts.getNameOfDeclaration(node)?.getText() : undefined;
    if (name && ts.isClassLike(node)) {
      const members = node.members.flatMap((member): readonly ts.NamedDeclaration[] =>
        ts.isConstructorDeclaration(member) ? member.parameters : [member],
      );
      const hidden = members.filter(isHidden).flatMap((member) => member.name?.getText() ?? []);
      const base = node.heritageClauses
        ?.find(({ token }) => token === SyntaxKind.ExtendsKeyword)
        ?.types[0]?.expression.getText();
      own.set(name, { hidden: [...(own.get(name)?.hidden ?? []), ...hidden], base });
    }
    node.forEachChild(visit);
  };
  for (const file of syntax.project.sources) visit(syntax.sourceFile(file).compilerNode);
  // Classes are known by name alone, so a chain of bases may come round again.
  const hiddenIn = (name: string, below: string[] = []): string[] => {
    const found = below.includes(name) ? undefined : own.get(name);
    return found ? [...found.hidden, ...(found.base ? hiddenIn(found.base, [...below, name]) : [])] : [];
  };
  return new Map([...own.keys()].map((name) => [name, hiddenIn(name)]));
}
