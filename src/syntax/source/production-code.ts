import { ts } from 'ts-morph';
import { IN_SOURCE_FLAGS } from '../../frameworks/conventions.js';
import type { Span } from '../../model/source.js';
import { callIn, isAssignedTo, isNot, operatorOf } from './conditions.js';
import { contains, dottedName, hasModifier, isFunction, oncePer, spanOf, unwrap, type FunctionNode } from './nodes.js';

function guardsTests(condition: ts.Expression): boolean {
  const node = unwrap(condition);
  if (!ts.isBinaryExpression(node)) return IN_SOURCE_FLAGS.some((flag) => dottedName(node) === `import.meta.${flag}`);
  const operator = node.operatorToken.getText();
  return ['&&', '!==', '!='].includes(operator) && (guardsTests(node.left) || guardsTests(node.right));
}

/** The statement around a file's in-source tests. */
export function holdsTests(node: ts.Node): boolean {
  return (ts.isIfStatement(node) || ts.isExpressionStatement(node)) && guardsTests(node.expression);
}

/** Types, imports, ambient declarations and in-source tests: none of it is behaviour of the product. */
export function isOutsideProduction(node: ts.Node): boolean {
  if (ts.isTypeNode(node)) return !ts.isExpressionWithTypeArguments(node);
  return (
    holdsTests(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isImportDeclaration(node) ||
    ts.isExportDeclaration(node) ||
    hasModifier(node, ts.SyntaxKind.DeclareKeyword)
  );
}

export function isProductionCode(node: ts.Node): boolean {
  return ts.findAncestor(node, isOutsideProduction) === undefined;
}

/** Visits the production code below a node, parents first. */
export function walkProductionCode(root: ts.Node, visit: (node: ts.Node) => void): void {
  const enter = (node: ts.Node): void => {
    if (isOutsideProduction(node)) return;
    visit(node);
    ts.forEachChild(node, enter);
  };
  ts.forEachChild(root, enter);
}

const LOGGING = 'only decides or feeds a logger call';
const DEV_ONLY = 'runs only in development';

const LOGGER_METHOD =
  /(^|\.)[_#]?(console|log|logger|\w+Logger)\.(log|debug|info|warn|warning|error|trace|verbose|fatal|table|dir|group\w*|time\w*)$/i;
const DEV_FLAG = /^(__DEV__|import\.meta\.env\.DEV|import\.meta\.hot|module\.hot)$/;
const MODE = /^(process\.env\.NODE_ENV|import\.meta\.env\.MODE)$/;

/** What a command-line program prints is its result, not a log. */
const isProgram = oncePer(({ text }) => text.startsWith('#!') || text.includes('process.argv'));

function isLoggerCall(node: ts.Node): boolean {
  if (!ts.isCallExpression(node)) return false;
  const name = dottedName(node.expression);
  if (/^console\.(log|info|error|table)$/.test(name) && isProgram(node.getSourceFile())) return false;
  return LOGGER_METHOD.test(name) || (name === 'debug' && ts.isExpressionStatement(node.parent));
}

function onlyLogs(statement: ts.Statement): boolean {
  if (ts.isBlock(statement)) return statement.statements.length > 0 && statement.statements.every(onlyLogs);
  if (ts.isIfStatement(statement))
    return onlyLogs(statement.thenStatement) && (!statement.elseStatement || onlyLogs(statement.elseStatement));
  if (!ts.isExpressionStatement(statement)) return false;
  const expression = callIn(statement) ?? unwrap(statement.expression);
  return isLoggerCall(
    ts.isBinaryExpression(expression) && ['&&', '||'].includes(operatorOf(expression))
      ? unwrap(expression.right)
      : expression,
  );
}

function writes(node: ts.Node): boolean {
  const isWrite = ts.isDeleteExpression(node) || (ts.isExpression(node) && isAssignedTo(node));
  return isWrite || (ts.forEachChild(node, writes) ?? false);
}

/** Calls by these names only ask for a value or put it into words. */
const ONLY_TELLS =
  /(^|\.)((is|has|can|get|to|format|describe|pad|trim|pretty)([A-Z]\w*)?|String|Number|Boolean|stringify|inspect|join|map|filter|slice|substring|concat|split|repeat|replace(All)?|includes|some|every|(starts|ends)With|test|keys|values|entries|now|relative|basename)$|^(Math|Object|Array|chalk|pc|c|colors?|kleur|ansis)\.|^(red|green|yellow|blue|cyan|gray|bold|dim)$/;

/** Whether it changes anything but its own variables. */
function writesOutside(fn: FunctionNode): boolean {
  const [own, written] = [new Set<string>(), new Set<string>()];
  walkProductionCode(fn, (node) => {
    if (ts.isVariableDeclaration(node) || ts.isBindingElement(node)) own.add(node.name.getText());
    const target = ts.isDeleteExpression(node) ? node.expression : ts.isExpression(node) && isAssignedTo(node) && node;
    const isParameter = target && fn.parameters.some(({ name }) => name.getText() === target.getText());
    if (target && !isParameter) written.add(target.getText().split(/[^\w$]/)[0]!);
  });
  return [...written].some((root) => !own.has(root));
}

/** The names of the file's functions and methods that do, whatever those names promise. */
const writersIn = oncePer((sourceFile) => {
  const names = new Set<string | undefined>();
  walkProductionCode(sourceFile, (node) => {
    if (isFunction(node) && writesOutside(node)) names.add(ts.getNameOfDeclaration(node)?.getText());
  });
  return names;
});

/** The calls in logging code that may do more than feed the log, as `charge(cents)` in `log.info(charge(cents))` does. */
function actsIn(node: ts.Node): ts.Node[] {
  const isCall = ts.isCallExpression(node) && !isLoggerCall(node);
  const name = isCall ? node.expression.getText().replace(/\s/g, '') : '';
  const onlyTells = (): boolean =>
    (name === 'debug' || ONLY_TELLS.test(name)) && !writersIn(node.getSourceFile()).has(name.split('.').at(-1));
  if (ts.isAwaitExpression(node) || (isCall && !onlyTells())) return [node];
  const acts: ts.Node[] = [];
  ts.forEachChild(node, (child) => void acts.push(...actsIn(child)));
  return acts;
}

function calls(node: ts.Node): boolean {
  const isCall = ts.isCallLikeExpression(node) || ts.isAwaitExpression(node) || ts.isYieldExpression(node);
  return isCall || (ts.forEachChild(node, calls) ?? false);
}

/** A local constant that holds a text, which nothing but logger calls mention. */
function isLogMessage(node: ts.Node): boolean {
  if (!ts.isVariableDeclaration(node) || !ts.isIdentifier(node.name) || !node.initializer) return false;
  const [name, block] = [node.name, node.parent.parent.parent];
  const isText = ts.isStringLiteralLike(node.initializer) || ts.isTemplateExpression(node.initializer);
  if (!isText || calls(node.initializer) || !ts.isBlock(block) || !(node.parent.flags & ts.NodeFlags.Const))
    return false;
  const uses: ts.Node[] = [];
  walkProductionCode(
    block,
    (each) => ts.isIdentifier(each) && each !== name && each.text === name.text && uses.push(each),
  );
  return uses.length > 0 && uses.every((use) => ts.findAncestor(use, isLoggerCall));
}

/** Whether the condition can have this value only outside production. */
function meansDevelopment(condition: ts.Expression, value: boolean): boolean {
  const node = unwrap(condition);
  if (isNot(node)) return meansDevelopment(node.operand, !value);
  if (!ts.isBinaryExpression(node))
    return value ? DEV_FLAG.test(dottedName(node)) : dottedName(node) === 'import.meta.env.PROD';
  const operator = operatorOf(node);
  if (operator === (value ? '&&' : '||'))
    return meansDevelopment(node.left, value) || meansDevelopment(node.right, value);
  const mode = [node.left, node.right].find(ts.isStringLiteralLike)?.text;
  if (!/^[!=]==?$/.test(operator) || ![node.left, node.right].some((side) => MODE.test(dottedName(side)))) return false;
  return mode === (operator.startsWith('=') === value ? 'development' : 'production');
}

function developmentParts(node: ts.Node): ts.Node[] {
  if (ts.isBinaryExpression(node)) return operatorOf(node) === '&&' && meansDevelopment(node.left, true) ? [node] : [];
  if (ts.isConditionalExpression(node)) {
    if (meansDevelopment(node.condition, true)) return [node.condition, node.whenTrue];
    return meansDevelopment(node.condition, false) ? [node.condition, node.whenFalse] : [];
  }
  if (!ts.isIfStatement(node)) return [];
  if (meansDevelopment(node.expression, true))
    return node.elseStatement ? [node.expression, node.thenStatement] : [node];
  return node.elseStatement && meansDevelopment(node.expression, false) ? [node.expression, node.elseStatement] : [];
}

const sideRegions = oncePer((sourceFile) => {
  const regions: (Span & { reason: string; except?: Span[] })[] = [];
  walkProductionCode(sourceFile, (node) => {
    const logs =
      ts.isBlock(node) || ts.isIfStatement(node) || ts.isExpressionStatement(node)
        ? onlyLogs(node)
        : isLoggerCall(node) || isLogMessage(node);
    if (logs && !writes(node)) regions.push({ ...spanOf(node), reason: LOGGING, except: actsIn(node).map(spanOf) });
    for (const part of developmentParts(node)) regions.push({ ...spanOf(part), reason: DEV_ONLY });
  });
  return regions;
});

/** Why no test should be asked to pin this code: it only logs, or never ships. */
export function sideCodeReason(sourceFile: ts.SourceFile, span: Span): string | undefined {
  const holds = (region: Span): boolean => contains(region, span);
  return sideRegions(sourceFile).find((region) => holds(region) && !region.except?.some(holds))?.reason;
}
