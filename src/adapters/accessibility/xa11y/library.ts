import { Fault } from '../../../domain/fault.ts';
import type { Rect } from '../../../domain/pixels/rect.ts';

/** The parts of xa11y that are used. They are declared here so that Afterimage builds where it is not installed. */
export interface Element {
  readonly role: string;
  readonly name: string | null;
  readonly value: string | null;
  readonly description: string | null;
  readonly stableId: string | null;
  readonly bounds: Rect | null;
  readonly raw: Readonly<Record<string, unknown>>;
  readonly enabled: boolean;
  readonly visible: boolean;
  readonly focused: boolean;
  readonly focusable: boolean;
  readonly editable: boolean;
  readonly selected: boolean;
  readonly modal: boolean;
  readonly required: boolean;
  readonly checked: 'on' | 'off' | 'mixed' | null;
  readonly expanded: boolean | null;
  children(): Promise<Element[]>;
}

export interface Subscription {
  on(
    type: 'event',
    listener: (event: { readonly type: string; readonly target: Element | null }) => void,
  ): void;
  close(): void;
}

export interface Application {
  windows(): Promise<Element[]>;
  subscribe(): Promise<Subscription>;
}

export interface Library {
  readonly App: { byPid(pid: number, options: { timeout: number }): Promise<Application> };
}

const PACKAGE = '@crowecawcaw/xa11y';

export async function loadLibrary(): Promise<Library> {
  try {
    const loaded: { default: Library } = await import(PACKAGE);
    return loaded.default;
  } catch (cause) {
    const message = `Controls cannot be read without the optional package ${PACKAGE}. Install Afterimage again, with its optional dependencies.`;
    throw new Fault('no_display', message, { cause });
  }
}
