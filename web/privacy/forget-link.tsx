import type { ComponentChildren } from 'preact';
import { withQuery } from '../api.ts';
import { Link } from '../link.tsx';

/** As it was typed. Empty stands for not given. */
export interface Wish {
  readonly q: string;
  readonly app: string;
  readonly from: string;
  readonly to: string;
}

export function wishOf(address: string): Wish {
  const given = (name: keyof Wish): string => new URL(address, location.origin).searchParams.get(name) ?? '';
  return { q: given('q'), app: given('app'), from: given('from'), to: given('to') };
}

/** It leads to a preview, and erases nothing. */
export function ForgetLink({
  wish,
  children,
}: {
  readonly wish: Partial<Wish>;
  readonly children: ComponentChildren;
}) {
  const { q, app, from, to } = wish;
  return (
    <Link to={withQuery('/privacy', { q, app, from, to })} class="forget-link">
      {children}
    </Link>
  );
}
