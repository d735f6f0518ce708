import { ts } from 'ts-morph';
import type { Mention } from '../../../model/test-facts.js';
import { functionIn, valueOf } from '../declarations.js';
import { contains, nameOf, numberOf, oneLine, quote, statementOf, stringOf, unwrap } from '../nodes.js';
import type { Invocation } from '../production.js';
import type { TracedTest } from '../traced-test.js';

const NONSENSE =
  /^(foo|bar|baz|qux|quux|foobar|foobaz|asdf\w*|sdf\w*|qwe|qwer\w*|zxc\w*|jkl|hjkl|blah|bla|lorem|ipsum|dummy|stuff|whatever|([a-z])\2{2,})$/;
const FILLER = /^(test|abc|abcd|xyz|def|string|something|thing|[a-z])$/;
/** Fields whose values have a familiar look. */
const FAMILIAR_FIELD =
  /name|title|e?mail|address|street|city|phone|author|description|company|customer|product|sku|isbn|subject/i;
/** Fields in which any text is as good as another. */
const FREE_FIELD =
  /^([a-z]|input|data|raw|arg|val|str|string|source|needle|query|pattern|message|item|label)$|(^|[a-z](?=[A-Z]))(id|Id|key|Key|value|Value|text|Text|type|Type)s?$/;
const ANY_DATA = /^(any|unknown|object|Record<.*(any|unknown)>)(\[\])?$/;
/** Where the value is meant to be wrong or beside the point. */
const JUNK_IS_THE_POINT =
  /invalid|malformed|unknown|unrecogni[sz]ed|unsupported|garbage|nonsense|junk|gibberish|arbitrary|reject|refus|throw|missing|non-?exist|not (found|exist)|no match|too (short|long)/i;

/** One piece of nonsense in a familiar field, or two anywhere else. */
const ENOUGH = 4;

/** 2 for nonsense, 1 for filler, 0 for anything that could be real. */
function weightOf(text: string): number {
  const words = text
    .toLowerCase()
    .replace(/\.(com|org|net)$/, '')
    .split(/[^a-z]+/)
    .filter(Boolean);
  if (
    words.length === 0 ||
    /^www|\d\d/.test(text.replace(/123\d*/, '')) ||
    !words.every((word) => NONSENSE.test(word) || FILLER.test(word))
  )
    return 0;
  return words.some((word) => NONSENSE.test(word)) ? 2 : 1;
}

/** The parameters that an argument may land in, by the callee's binding or else its name. */
function parametersAt(traced: TracedTest, act: Invocation, index: number): ts.ParameterDeclaration[] {
  const binding = traced.reader.bindings.ofPath(act.expression);
  const declarations =
    binding && 'node' in binding && binding.node
      ? [binding.node]
      : traced.reader.declaredInProduction(nameOf(act.expression));
  const targets = declarations.map((each) =>
    ts.isClassLike(each)
      ? each.members.find(ts.isConstructorDeclaration)
      : ts.isMethodSignature(each)
        ? each
        : functionIn(each),
  );
  return targets.flatMap((target) => target?.parameters[index] ?? []);
}

function takesAnyData(parameter: ts.ParameterDeclaration): boolean {
  const type = parameter.type?.getText() ?? '';
  const owners = [parameter.parent, parameter.parent.parent] as {
    typeParameters?: readonly ts.TypeParameterDeclaration[];
  }[];
  const generics = owners.flatMap((owner) => owner.typeParameters ?? []).map((each) => each.name.text);
  return ANY_DATA.test(type) || type.split(/\W+/).some((word) => generics.includes(word));
}

/** `{ a: 1, b: 2 }`. */
function isAlphabetSoup(node: ts.ObjectLiteralExpression): boolean {
  const isSoup = (each: ts.Node): boolean =>
    ts.isPropertyAssignment(each) &&
    /^([a-e]|foo|bar|baz)$/.test(nameOf(each.name)) &&
    (numberOf(each.initializer) ?? stringOf(each.initializer)) !== undefined;
  return node.properties.length >= 2 && node.properties.every(isSoup);
}

/** Placeholders that stand where production code expects something real. Code that takes any data is fairly tested with any. */
export function placeholdersIn(traced: TracedTest, acts: Invocation[]): Mention[] {
  if (JUNK_IS_THE_POINT.test(traced.test.title)) return [];
  const found = new Map<ts.Node, number>();

  function read(given: ts.Node, field: string, depth: number): void {
    const node = valueOf(traced.reader, given);
    if (!contains(traced.body, node) || depth > 3) return;
    if (ts.isStringLiteralLike(node) && !FREE_FIELD.test(field)) {
      const weight = weightOf(node.text);
      const isFamiliar = FAMILIAR_FIELD.test(field) || (field === 'word' && /^(asdf|qwer)/.test(node.text));
      if (isFamiliar || weight === 2) found.set(node, isFamiliar ? weight * 2 : weight);
    }
    if (ts.isArrayLiteralExpression(node))
      for (const element of node.elements)
        read(element, depth === 0 && !FAMILIAR_FIELD.test(field) ? 'item' : field, depth + 1);
    if (!ts.isObjectLiteralExpression(node)) return;
    if (isAlphabetSoup(node))
      return void found.set(node, acts.some((act) => traced.followed.has(act) && contains(act, given)) ? 0 : ENOUGH);
    for (const property of node.properties) {
      const key = property.name ? nameOf(property.name) : '';
      if (weightOf(key) === 0)
        read(ts.isPropertyAssignment(property) ? property.initializer : (property.name ?? property), key, depth + 1);
    }
  }

  for (const act of acts) {
    act.arguments?.forEach((given, index) => {
      if (!ts.isIdentifier(unwrap(given)) && !/['"`{]/.test(given.getText())) return;
      const parameters = parametersAt(traced, act, index);
      if (parameters.length === 0 || parameters.some(takesAnyData)) return;
      const name = parameters[0]!.name.getText();
      // A bare `name` is as often that of an event or a field as that of a person.
      read(
        given,
        /field|event|tag|class|file|prop|attr|description/i.test(name) ? 'key' : name === 'name' ? 'word' : name,
        0,
      );
    });
  }
  const placeholders = [...found].filter(([, weight]) => weight > 0);
  // The same argument, given again and again, is one placeholder.
  const distinct = new Map(
    placeholders.map(([node, weight]) => [ts.isPropertyAssignment(node.parent) ? node : node.getText(), weight]),
  );
  const total = [...distinct.values()].reduce((sum, weight) => sum + weight, 0);
  return total < ENOUGH ? [] : placeholders.map(([node]) => ({ ...quote(statementOf(node)), name: oneLine(node) }));
}
