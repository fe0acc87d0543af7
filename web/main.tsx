import './theme.css';
import { render } from 'preact';
import { signIn } from './api.ts';
import { Shell } from './shell/shell.tsx';

// A link that differs from the address only by its code loads no new page.
addEventListener('hashchange', signIn);
await signIn();
render(<Shell />, document.body);
