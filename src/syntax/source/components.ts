// Where a node of a parsed component stands: in a script, in an expression of the markup, or in the scaffolding between them.
import { ts } from 'ts-morph';
import type { Span } from '../../model/source.js';
import type { Component, MarkupExpression, Script } from '../../project/components/component.js';
import { contains, dottedName, oncePer, spanOf, unwrap } from './nodes.js';

export const components = new WeakMap<ts.SourceFile, Component>();

export function componentOf(node: ts.Node): Component | undefined {
  return components.get(node.getSourceFile());
}

export function expressionAt(component: Component | undefined, span: Span): MarkupExpression | undefined {
  return component?.expressions.find((expression) => contains(expression, span));
}

/** A script's last statement may take in the semicolon that ends the script, so the start decides. */
export function scriptAround(node: ts.Node): Script | undefined {
  return componentOf(node)?.scripts.find(({ start, end }) => start <= node.getStart() && node.getStart() < end);
}

export function isInMarkup(node: ts.Node): boolean {
  const component = componentOf(node);
  return component !== undefined && expressionAt(component, spanOf(node)) !== undefined;
}

/** The user did not write it. It only makes one script of the component. */
export function isScaffolding(node: ts.Node): boolean {
  return componentOf(node) !== undefined && !ts.isSourceFile(node) && !scriptAround(node) && !isInMarkup(node);
}

/** The whole of an expression in the markup. */
export function isMarkupRoot(node: ts.Node): boolean {
  return isInMarkup(node) && isScaffolding(node.parent);
}

/** The node that stands for a component's being rendered, as a body does for a function's being called. */
export function renderingOf(sourceFile: ts.SourceFile): ts.Node {
  return sourceFile.endOfFileToken;
}

/** Where a statement can be added to a file. */
export function endOfScript(sourceFile: ts.SourceFile): number {
  return componentOf(sourceFile)?.scripts.at(-1)?.end ?? sourceFile.end;
}

const VUE_MACRO = /^(withDefaults|define(Props|Emits|Model|Options|Slots|Expose|PageMeta|Page))$/;

/** The call of one of Vue's macros, or the declaration that takes its result. The compiler reads their text, and moves it. */
export function isVueMacro(node: ts.Node): boolean {
  const value = ts.isVariableDeclaration(node) && node.initializer ? unwrap(node.initializer) : node;
  return (
    ts.isCallExpression(value) && componentOf(node)?.framework === 'vue' && VUE_MACRO.test(dottedName(value.expression))
  );
}

export function namesIn(node: ts.Node, names = new Set<string>()): Set<string> {
  if (ts.isIdentifier(node)) names.add(node.text);
  else if (!ts.isTypeNode(node)) ts.forEachChild(node, (child) => void namesIn(child, names));
  return names;
}

/** The constants of `<script setup>` that a macro names. Vue lifts them out, but only while there is no other script. */
export const liftedConstants = oncePer((sourceFile): ts.Node[] => {
  const component = componentOf(sourceFile);
  if (component?.framework !== 'vue' || component.scripts.some(({ isPerInstance }) => !isPerInstance)) return [];
  const named = new Set<string>();
  const visit = (node: ts.Node): void => void (isVueMacro(node) ? namesIn(node, named) : ts.forEachChild(node, visit));
  visit(sourceFile);
  const isLiteral = ({ initializer }: ts.VariableDeclaration): boolean =>
    initializer !== undefined && namesIn(initializer).size === 0 && !/^[[{(]/.test(initializer.getText());
  return sourceFile.statements.filter((statement) => {
    if (ts.isEnumDeclaration(statement)) return named.has(statement.name.text);
    if (!ts.isVariableStatement(statement) || !(statement.declarationList.flags & ts.NodeFlags.Const)) return false;
    const { declarations } = statement.declarationList;
    return declarations.every(isLiteral) && declarations.some(({ name }) => named.has(name.getText()));
  });
});

/** Svelte runs a `$:` statement again when a name in it changes, and declares what it assigns to. */
export function isReactiveStatement(node: ts.Node | undefined): node is ts.LabeledStatement {
  return (
    node !== undefined &&
    ts.isLabeledStatement(node) &&
    node.label.text === '$' &&
    componentOf(node)?.framework === 'svelte'
  );
}
