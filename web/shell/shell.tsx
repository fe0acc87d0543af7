import './shell.css';
import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import { address } from '../address.ts';
import { messageOf, signInProblem } from '../api.ts';
import { Inspector } from '../inspector/inspector.tsx';
import { Link } from '../link.tsx';
import { Message, Notice } from '../notice.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { token } from '../token.ts';
import { useWatched } from '../watched.ts';
import { Banner } from './banner.tsx';
import { Recording } from './recording.tsx';

const TIMELINE = { title: 'Timeline', path: '/timeline', View: Timeline };
/** The tabs. An address that is no other tab's belongs to the timeline. */
const VIEWS = [TIMELINE, { title: 'Inspector', path: '/inspector', View: Inspector }];

function SignedOut() {
  const problem = useWatched(signInProblem);
  return (
    <Notice title="This browser is signed out">
      <Message text={problem ?? 'Run `afterimage open` in a terminal to sign in.'} />
      <p>This tab will then carry on by itself.</p>
    </Notice>
  );
}

/** A view that fails leaves the bar standing, and with it the pause button. */
function Guarded({ View }: Pick<typeof TIMELINE, 'View'>) {
  const [error, retry] = useErrorBoundary();
  if (!error) return <View />;
  return (
    <Notice title="This view failed" isProblem>
      <p>{messageOf(error)}</p>
      <button type="button" class="control" onClick={retry}>
        Try again
      </button>
    </Notice>
  );
}

export function Shell() {
  const here = useWatched(address);
  const signedInAs = useWatched(token);
  const view = VIEWS.find(({ path }) => here.startsWith(path)) ?? TIMELINE;
  useLayoutEffect(() => {
    document.title = `${view.title} · Afterimage`;
  }, [view]);
  return (
    <div class="shell" key={signedInAs}>
      <header class="shell-bar">
        <h1>
          <img src="/assets/icon.svg" alt="" width={24} height={24} />
          Afterimage
        </h1>
        <nav aria-label="Views">
          {VIEWS.map(({ title, path }) => (
            <Link key={path} to={path} isCurrent={path === view.path}>
              {title}
            </Link>
          ))}
        </nav>
        {signedInAs && <Recording />}
      </header>
      {signedInAs && <Banner />}
      <main>{signedInAs ? <Guarded key={view.path} View={view.View} /> : <SignedOut />}</main>
    </div>
  );
}
