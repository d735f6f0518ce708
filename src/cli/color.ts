/** Whether what goes to stdout may be coloured. */
export function wantsColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : Boolean(process.stdout.isTTY) && TERM !== 'dumb';
}
