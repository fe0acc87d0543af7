import { isReachable } from '../api.ts';
import { Message } from '../notice.tsx';
import { useWatched } from '../watched.ts';
import { health } from './health.ts';

const DOWN = 'Afterimage is not answering. Start it with `afterimage record` or `afterimage open`.';

/** What is wrong with the daemon as a whole, with the way out. */
export function Banner() {
  const advice = useWatched(health)?.verbose_instructions;
  const problem = useWatched(isReachable) ? advice : DOWN;
  return problem ? (
    <div class="shell-banner" role="alert">
      <Message text={problem} />
    </div>
  ) : null;
}
