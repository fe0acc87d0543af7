import { documentPath } from '../screen/document-path.ts';
import type { DesktopWindow, Layout } from '../screen/layout.ts';
import type { Identity, Survey } from '../screen/survey.ts';
import { isBrowserApp, isExcluded } from './exclusions.ts';
import type { PrivacyRules } from './gate.ts';
import { ownersOf, withKin } from './kin.ts';
import { withoutSecrets } from './secrets.ts';

/** A title is a label. One that is longer than this is cut, once rules and secrets were looked for in all of it. */
const TITLE_LENGTH = 1000;
/** What an excluded window is called in panes and presence. */
export const EXCLUDED_APP = 'Excluded';

/** A menu has no title or address to be included by, so only its own names can exclude it apart from its window. */
function isPopupExcluded(rules: PrivacyRules, popup: Identity, survey: Survey): boolean {
  const isOwned = ownersOf(popup, survey).length > 0;
  return isExcluded(isOwned ? { ...rules, includedWindows: [], ignoredUrls: [] } : rules, popup);
}

/** The ids of all that the rules leave out. `privateIds` are browser windows that were once seen to be private. */
export function excludedIds(rules: PrivacyRules, survey: Survey, privateIds: Iterable<number>): Set<number> {
  const { surfaces, hidden } = survey;
  const matched = [
    ...surfaces.filter((each) =>
      each.role === 'popup' ? isPopupExcluded(rules, each, survey) : isExcluded(rules, each),
    ),
    ...hidden.filter((each) => isExcluded(rules, each)),
  ];
  return withKin([...matched.map(({ id }) => id), ...(rules.defaultExclusions ? privateIds : [])], survey);
}

/** The layout as the rest of Afterimage may know it. */
export function screened(rules: PrivacyRules, survey: Survey, excluded: ReadonlySet<number>): Layout {
  const windows = survey.windows.map((window): DesktopWindow => {
    if (excluded.has(window.id) || (window.furniture && isExcluded(rules, window)))
      return { ...window, app: EXCLUDED_APP, title: '', pid: null, excluded: true };
    const title = rules.redactSecrets ? withoutSecrets(window.title) : window.title;
    const label = [...title].slice(0, TITLE_LENGTH).join('');
    // A page chooses its own title, and could pass for a file.
    return { ...window, title: label, path: isBrowserApp(window.app) ? undefined : documentPath(label) };
  });
  return { monitors: survey.monitors, windows, hiddenIds: survey.hiddenIds };
}
