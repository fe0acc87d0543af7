/** What Afterimage knows of particular programs. Every name and title given here is already folded. */

const BROWSER =
  /\b(chrome|chromium|firefox|navigator|librewolf|waterfox|floorp|icecat|seamonkey|palemoon|thorium|msedge|microsoft.edge|brave|opera|vivaldi|safari|epiphany|falkon|konqueror|midori|qutebrowser|nyxt|iexplore|duckduckgo)\b|(?<!(file|db|sqlite|image|help|font).?)browser\b|^(arc|zen|edge|orion)(-bin|-beta|\.exe)?$/;

const VAULT_APP =
  /1password|bitwarden|keepass|keeweb|lastpass|dashlane|nordpass|enpass\b|roboform|proton.?pass\b|keeper.?password|buttercup|qtpass|pwsafe|password.?safe|^(gnome-|org\.gnome\.world\.)?secrets$|^passwords$|authy\b|authenticator/;
const KEY_RING_APP = /seahorse|kwallet|ksecretd|gnome-keyring|keychain access|kleopatra/;
const PROMPT_APP =
  /pinentry|askpass|gcr-prompter|polkit|policykit|^securityagent$|^credentialuibroker|^credential manager ui host$/;

/** A page about a password manager has its name in a sentence. The vault itself has it as a whole part of the title. */
const VAULT_PART =
  /^(my )?(1password|bitwarden|vaultwarden|lastpass|dashlane|nordpass|proton pass|keeper®?|keeweb|keepassxc-browser|passbolt|roboform|enpass)( web)?( vault| app| password manager)?$|^(google )?password manager$/;
/** Firefox's title for a window that an extension opened. */
const VAULT_EXTENSION =
  /^extension: \((1password|bitwarden|lastpass|dashlane|nordpass|proton pass|keeper|keepassxc|passbolt|roboform|enpass)/;
const FIREFOX_PASSWORDS = /^(logins & )?passwords — mozilla firefox$/;
const TITLE_PARTS = / [-–—|·•] /;

/** "Private", as the browsers' translations begin it. */
const PRIVATE =
  /priv[aeo]|prywat|in[ck]ognit|anonym|приват|инкогнито|隐私|隱私|无痕|プライベート|シークレット|사생활/;
/** The page's own title comes first, so only what the browser puts after it counts. */
const PRIVATE_ENDING =
  / [-–—] private browsing$|[([](incognito|inprivate|private|private browsing)[)\]]( - |$)/;
/** Chromium marks no title, but a private window opens on a page of its own. */
const PRIVATE_START_PAGE =
  /^(new (incognito|private|inprivate) tab|neuer inkognito-?tab|nouvel onglet de navigation privee|nueva pestana de incognito)( - |$)/;

export function isBrowser(names: readonly string[]): boolean {
  return names.some((name) => BROWSER.test(name));
}

/** A password manager, a key ring, or a prompt for a password. */
export function holdsPasswords(names: readonly string[], title: string): boolean {
  if (names.some((name) => [VAULT_APP, KEY_RING_APP, PROMPT_APP].some((app) => app.test(name)))) return true;
  return (
    isBrowser(names) &&
    (VAULT_EXTENSION.test(title) ||
      FIREFOX_PASSWORDS.test(title) ||
      title.split(TITLE_PARTS).some((part) => VAULT_PART.test(part)))
  );
}

export function isPrivateBrowser(names: readonly string[], title: string): boolean {
  if (!isBrowser(names)) return false;
  const last = title.split(TITLE_PARTS).at(-1) ?? '';
  return (
    PRIVATE_START_PAGE.test(title) || PRIVATE_ENDING.test(title) || (BROWSER.test(last) && PRIVATE.test(last))
  );
}
