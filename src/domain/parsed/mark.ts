import type { Branch, Test } from './branch.ts';

/** How an application's markup names a part. Every field that is given must fit. */
export interface Mark {
  readonly role?: string;
  readonly tag?: string;
  /** One of its classes. A pattern allows for the suffixes that a build adds. */
  readonly class?: string | RegExp;
  /** A class that it must not have. */
  readonly without?: string;
  readonly id?: RegExp;
  /** Where a link leads. */
  readonly url?: RegExp;
}

export function classesOf({ properties }: Branch): string[] {
  return properties.class_name?.split(' ') ?? [];
}

function fits(branch: Branch, { role, tag, class: name, without, id, url }: Mark): boolean {
  const { subrole, automation_id = '', url: address = '' } = branch.properties;
  return (
    (role === undefined || branch.role === role) &&
    (tag === undefined || subrole === tag) &&
    (id === undefined || id.test(automation_id)) &&
    (url === undefined || url.test(address)) &&
    (without === undefined || !classesOf(branch).includes(without)) &&
    (name === undefined ||
      classesOf(branch).some((each) => (typeof name === 'string' ? each === name : name.test(each))))
  );
}

/** Passes what has any of the marks. */
export function marked(marks: readonly Mark[]): Test {
  return (branch) => marks.some((mark) => fits(branch, mark));
}
