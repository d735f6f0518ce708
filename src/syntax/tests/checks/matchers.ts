/** Other libraries' names for the matchers that the rules tell apart, in Vitest's words. A leading `!` negates. */
const SYNONYMS: Record<string, string> = {
  toBe: 'equal equals eq strictEqual is same',
  '!toBe': 'notEqual notStrictEqual',
  toEqual: 'eql eqls deepEqual deepStrictEqual toStrictEqual',
  '!toEqual': 'notDeepEqual notDeepStrictEqual',
  toBeTruthy: 'ok isOk assert strict',
  toBeDefined: 'exist exists isDefined',
  toBeUndefined: 'undefined isUndefined',
  toBeNull: 'null isNull',
  '!toBeNull': 'isNotNull',
  toBeTypeOf:
    'a an typeOf isString isNumber isObject isArray isFunction isBoolean toBeString toBeNumber toBeObject toBeArray toBeFunction',
  toBeInstanceOf: 'instanceOf instanceof',
  toBeEmpty: 'empty isEmpty',
  toHaveLength: 'length lengthOf',
  toThrow:
    'throw throws Throw toThrowError rejects rejected rejectedWith isRejected toThrowErrorMatchingInlineSnapshot toThrowErrorMatchingSnapshot',
  '!toThrow': 'doesNotThrow doesNotReject',
  toBeGreaterThan: 'above gt greaterThan isAbove',
  toBeGreaterThanOrEqual: 'least gte isAtLeast',
  toBeLessThan: 'below lt lessThan isBelow',
  toBeLessThanOrEqual: 'most lte isAtMost',
  toBeCloseTo: 'closeTo approximately',
  toHaveBeenCalled:
    'called calledOnce calledTwice calledThrice callCount notCalled toBeCalled toBeCalledTimes toHaveBeenCalledTimes toHaveBeenCalledOnce',
  fail: 'unreachable',
};

const CANONICAL = new Map(
  Object.entries(SYNONYMS).flatMap(([matcher, names]) => names.split(' ').map((name) => [name, matcher] as const)),
);

export function canonicalMatcher(name: string): { matcher: string; negates: boolean } {
  const matcher = CANONICAL.get(name) ?? name;
  return { matcher: matcher.replace('!', ''), negates: matcher.startsWith('!') };
}

/** Words of a chain that check nothing unless they are called. Any other word is one of chai's properties, such as `.to.be.true`. */
export const NEEDS_CALL =
  /^(to[A-Z].*|expect|soft|poll|to|be|been|is|that|and|has|have|with|not|deep|resolves|rejects|equals?|eql?|throws?|includes?|contains?|match|lengthOf|property|an?)$/;

/** The matchers known to look at nothing but their operands. A custom one may call production code itself. */
export const BUILT_IN =
  /^(?!to[A-Z])|^to(Be|Equal|Contain(Equal)?|Match(Object)?|Match(Inline|File)?Snapshot|Throw|Satisfy|Have(Length|Property|TextContent|Attribute|Class)|HaveBeen.*Called.*|Have.*Returned.*|BeCalledWith|Be(Defined|Undefined|Null|NaN|Truthy|Falsy|Empty|TypeOf|InstanceOf|OneOf|CloseTo|InTheDocument|Visible|(Greater|Less)Than(OrEqual)?))$/;

export const EQUALITY = new Set(['toBe', 'toEqual', 'toMatchObject']);
