/** Calls `observe` before a function, without changing its name, its properties or its result. */
export function spyOn(owner: object, name: string, observe: (args: unknown[], self: unknown) => void): void {
  const members = owner as Record<string, unknown>;
  const original = members[name];
  if (typeof original !== 'function') return;
  members[name] = new Proxy(original, {
    apply(target, self, args) {
      observe(args, self);
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      observe(args, undefined);
      return Reflect.construct(target, args, newTarget);
    },
  });
}
