import type { NodeProperties } from '../../../domain/elements/tree.ts';
import { attributesOf, nameOf, roleOf } from './accessible.ts';
import { asRecord, asText, optional } from './answers.ts';
import type { Bus, Ref } from './bus.ts';
import { PASSWORD_TEXT, roleName } from './roles.ts';

/** What seldom changes about a node. */
export interface Traits {
  readonly nativeRole: number;
  readonly role: string;
  readonly isPassword: boolean;
  readonly properties: NodeProperties;
}

export async function readTraits(bus: Bus, ref: Ref): Promise<Traits> {
  const nativeRole = await roleOf(bus, ref);
  const attributes = await attributesOf(bus, ref);
  const given = (name: string): string | undefined => asText(attributes[name]) || undefined;
  const role = roleName(nativeRole, given('xml-roles'));
  return {
    nativeRole,
    // Chromium gives <time>, <em>, <strong> and <code> the role of text, but their words are in their children.
    role: role === 'text' && given('tag') ? 'generic' : role,
    isPassword: nativeRole === PASSWORD_TEXT || given('text-input-type') === 'password',
    properties: {
      automation_id: given('id'),
      // Outside a page, Chromium gives the C++ class of every box in its own window.
      class_name: given('tag') && given('class'),
      subrole: given('tag'),
      placeholder: given('placeholder') ?? given('placeholder-text'),
      role_description: given('roledescription'),
      accelerator_key: given('keyshortcuts'),
    },
  };
}

/** What changes only with an event. */
export interface Basics {
  readonly name: string;
  readonly childCount: number;
  readonly help?: string;
  readonly id?: string;
  /** Where a link leads. */
  readonly url?: string;
}

export async function readBasics(bus: Bus, ref: Ref, { role }: Traits): Promise<Basics> {
  if (role === 'text') return { name: await nameOf(bus, ref), childCount: 0 };
  const [answer, url] = await Promise.all([
    optional(bus.get(ref, 'Accessible')),
    role === 'link' ? optional(bus.call(ref, 'Hyperlink.GetURI', 'i', 0)) : undefined,
  ]);
  const all = asRecord(answer);
  const id = asText(all.AccessibleId);
  return {
    name: asText(all.Name),
    childCount: Number(all.ChildCount ?? 0),
    help: asText(all.Description),
    // A bare number is a serial, and differs in the next run.
    id: /^-?\d+$/.test(id) ? undefined : id,
    url: asText(url),
  };
}
