import { fold } from '../search/fold.ts';
import type { PrivacyRules } from './gate.ts';
import { holdsPasswords, isBrowser, isPrivateBrowser, isPrivateStartPage } from './known-windows.ts';
import { covers, siteOf } from './sites.ts';

/** What the rules are matched against. */
export interface WindowFacts {
  readonly app: string;
  /** The app's other names, such as that of its process. */
  readonly aliases?: readonly string[];
  readonly title: string;
  /** Of the page that a browser shows, where that is known. */
  readonly url?: string;
}

interface Folded {
  readonly names: readonly string[];
  readonly title: string;
}

/** A plain entry has `anywhere`. A scoped one has an app and a title, of which one may be empty. */
type Pattern = { readonly anywhere: string } | { readonly app: string; readonly title: string };

const SCOPE = '::';

function patternsOf(entries: readonly string[]): Pattern[] {
  return entries.flatMap((entry): Pattern[] => {
    const text = fold(entry).trim();
    if (text === '' || text === SCOPE) return [];
    const at = text.indexOf(SCOPE);
    if (at < 0) return [{ anywhere: text }];
    return [{ app: text.slice(0, at).trim(), title: text.slice(at + SCOPE.length).trim() }];
  });
}

function folded({ app, aliases = [], title }: WindowFacts): Folded {
  return { names: [app, ...aliases].map(fold), title: fold(title) };
}

function isOfApp({ names }: Folded, app: string): boolean {
  return names.some((name) => name.includes(app));
}

function matches(pattern: Pattern, window: Folded): boolean {
  return 'anywhere' in pattern
    ? isOfApp(window, pattern.anywhere) || window.title.includes(pattern.anywhere)
    : isOfApp(window, pattern.app) && window.title.includes(pattern.title);
}

/** The app that an included `App::Title` restricts. Every other form restricts the whole screen. */
function restrictedApp(pattern: Pattern): string | undefined {
  return 'app' in pattern && pattern.app !== '' && pattern.title !== '' ? pattern.app : undefined;
}

/** Whether only the included windows are captured, and so not the desktop either. */
export function includesOnly({ includedWindows }: PrivacyRules): boolean {
  return patternsOf(includedWindows).some((pattern) => restrictedApp(pattern) === undefined);
}

function isIncluded(rules: PrivacyRules, window: Folded): boolean {
  const patterns = patternsOf(rules.includedWindows);
  const ofThisApp = patterns.filter((pattern) => {
    const app = restrictedApp(pattern);
    return app !== undefined && isOfApp(window, app);
  });
  if (ofThisApp.length > 0) return ofThisApp.some((pattern) => matches(pattern, window));
  return !includesOnly(rules) || patterns.some((pattern) => matches(pattern, window));
}

/** An address or a rule that cannot be read might be the one that was meant, so it excludes. */
function showsIgnoredSite(
  { ignoredUrls }: PrivacyRules,
  { names }: Folded,
  url: string | undefined,
): boolean {
  if (ignoredUrls.length === 0) return false;
  if (!url) return isBrowser(names);
  const site = siteOf(url);
  return !site || ignoredUrls.map(siteOf).some((rule) => !rule || covers(rule, site));
}

export function isBrowserApp(app: string, aliases: readonly string[] = []): boolean {
  return isBrowser([app, ...aliases].map(fold));
}

/** Whether a window's accessible name says that it is private, which Chromium keeps out of the title. */
export function saysPrivate(facts: WindowFacts, name: string): boolean {
  return isPrivateBrowser(folded(facts).names, fold(name));
}

/** Whether this is how a private browser window opens. It stays private for life, whatever its title becomes. */
export function opensPrivately(facts: WindowFacts): boolean {
  const { names, title } = folded(facts);
  return isPrivateStartPage(names, title);
}

/** Whether a window that is not excluded might be under another title. */
export function dependsOnTitle(rules: PrivacyRules, facts: WindowFacts): boolean {
  const window = folded(facts);
  return (
    (rules.defaultExclusions && isBrowser(window.names)) ||
    patternsOf(rules.ignoredWindows).some(
      (pattern) => 'anywhere' in pattern || isOfApp(window, pattern.app),
    ) ||
    !isIncluded(rules, { ...window, title: '' })
  );
}

export function isExcluded(rules: PrivacyRules, facts: WindowFacts): boolean {
  const window = folded(facts);
  const { names, title } = window;
  return (
    (rules.defaultExclusions && (holdsPasswords(names, title) || isPrivateBrowser(names, title))) ||
    patternsOf(rules.ignoredWindows).some((pattern) => matches(pattern, window)) ||
    showsIgnoredSite(rules, window, facts.url) ||
    !isIncluded(rules, window)
  );
}

/** Whether the user asked for any exclusion themselves, beyond the defaults. */
export function hasOwnRules({ ignoredWindows, includedWindows, ignoredUrls }: PrivacyRules): boolean {
  return ignoredWindows.length + includedWindows.length + ignoredUrls.length > 0;
}

/**
 * What status says of the rules. Anyone on the machine may read it, so it never quotes one. `obstacle` is why no
 * address can be read at all.
 */
export function noticesOf({ ignoredUrls }: PrivacyRules, obstacle: string | undefined): string[] {
  if (ignoredUrls.length === 0) return [];
  return [
    obstacle
      ? `Every browser window is masked, because a URL is excluded and the address in a window cannot be read: ${obstacle}.`
      : 'A URL is excluded, so a browser window is also masked while its address cannot be read. A browser that was started before accessibility was turned on tells none until it is restarted.',
  ];
}
