import type { Target } from '../../../domain/elements/walk.ts';
import type { Rect } from '../../../domain/pixels/rect.ts';
import { chooseWindow } from '../choose-window.ts';
import { childrenOf, extentsOf, nameOf } from './accessible.ts';
import type { Bus, Ref } from './bus.ts';

const DESKTOP: Ref = ['org.a11y.atspi.Registry', '/org/a11y/atspi/accessible/root'];

export interface FoundWindow {
  readonly application: Ref;
  readonly ref: Ref;
  readonly name: string;
  readonly box: Rect | undefined;
}

/** Only the window's own process is called, so another that hangs delays nothing. */
export async function findWindow(bus: Bus, window: Target): Promise<FoundWindow | undefined> {
  const applications = await childrenOf(bus, DESKTOP);
  const pids = await Promise.all(applications.map(([name]) => bus.pidOf(name)));
  const candidates = await Promise.all(
    applications
      .filter((_, index) => pids[index] === window.pid)
      .map(async (application) =>
        Promise.all(
          (await childrenOf(bus, application)).map(async (ref) => {
            const [name, box] = await Promise.all([nameOf(bus, ref), extentsOf(bus, ref)]);
            return { application, ref, name, box };
          }),
        ),
      ),
  );
  return chooseWindow(candidates.flat(), window);
}
