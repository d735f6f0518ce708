/** A problem the user can mend. The CLI prints it without a stack trace and exits 2. */
export class UserError extends Error {
  override name = 'UserError';

  constructor(
    problem: string,
    readonly fix: string,
  ) {
    super(`${problem}\n${fix}`);
  }
}
