import { countOf, lengthOf } from '../format.ts';
import { ForgetLink } from '../privacy/forget-link.tsx';
import { appName, type ShownDay } from './day.ts';
import { show } from './moves.ts';

/** A browser has hundreds of titles a day. Search finds the rest. */
const WINDOWS_SHOWN = 6;
/** So few have room to show their windows from the start. */
const FEW_APPS = 3;

/** The day's time by app, which is also the band's legend. Each app opens to its windows. */
export function AppsChart({ day }: { readonly day: ShownDay }) {
  const total = day.apps.reduce((sum, { ms }) => sum + ms, 0);
  const range = { from: new Date(day.start).toISOString(), to: new Date(day.end - 1).toISOString() };
  return (
    <section class="side-section apps" aria-label="Time by app">
      <header>
        <h2 class="heading">Time by app</h2>
        {total > 0 && <span class="muted">{lengthOf(total)} active</span>}
      </header>
      {total === 0 && <p class="muted side-note">No time was spent in any app on this day.</p>}
      {day.apps.map(({ app, ms, windows }) => (
        <details key={app} open={day.apps.length <= FEW_APPS}>
          <summary>
            <span class="one-line">{appName(app)}</span>
            <span>{lengthOf(ms)}</span>
            <span class="muted share">{Math.round((ms / total) * 100)}%</span>
            <span class="bar">
              <span style={{ width: `${(ms / total) * 100}%`, background: day.colourOf(app) }} />
            </span>
          </summary>
          {windows.slice(0, WINDOWS_SHOWN).map(({ title, ms, at }) => (
            <button key={title} type="button" title={title} onClick={() => show({ kind: 'moment', at })}>
              <span class="one-line">{title || 'No title'}</span>
              <span>{lengthOf(ms)}</span>
            </button>
          ))}
          {windows.length > WINDOWS_SHOWN && (
            <p class="muted">and {countOf(windows.length - WINDOWS_SHOWN, 'more window')}</p>
          )}
          {app && <ForgetLink wish={{ app, ...range }}>Forget this app on this day…</ForgetLink>}
        </details>
      ))}
    </section>
  );
}
