export const PASSWORD_TEXT = 40;
export const TERMINAL = 60;
export const DOCUMENT_WEB = 95;

/** AtspiRole's numbers under ARIA's names. What ARIA has no name for keeps its own, and the rest is `generic`. */
const NUMBERS: Readonly<Record<string, readonly number[]>> = {
  alert: [2, 101],
  application: [75, 78],
  article: [109],
  audio: [106],
  banner: [71],
  blockquote: [105],
  button: [43, 62, 129],
  canvas: [6],
  caption: [81],
  cell: [56],
  checkbox: [7],
  columnheader: [10, 57],
  combobox: [11],
  comment: [97],
  contentinfo: [72],
  definition: [123],
  deletion: [125],
  dialog: [9, 16, 19, 22],
  document: [82, 92, 93, 94, DOCUMENT_WEB, 96],
  form: [87],
  group: [99],
  heading: [83],
  iframe: [28],
  img: [3, 26, 27, 100],
  insertion: [126],
  link: [88],
  list: [31, 121],
  listbox: [98],
  listitem: [32],
  log: [111],
  mark: [127],
  marquee: [112],
  math: [113],
  menu: [33, 41],
  menubar: [34],
  menuitem: [35, 59],
  menuitemcheckbox: [8],
  menuitemradio: [45],
  meter: [103],
  paragraph: [73],
  progressbar: [42],
  radio: [44],
  region: [110],
  row: [90],
  rowheader: [47, 58],
  scrollbar: [48],
  separator: [50],
  slider: [51],
  spinbutton: [52],
  status: [54, 102],
  switch: [130],
  tab: [37],
  table: [55],
  tablist: [38],
  term: [122],
  terminal: [TERMINAL],
  text: [1, 29, 116],
  textbox: [PASSWORD_TEXT, 61, 79],
  timer: [115],
  toolbar: [63],
  tooltip: [64],
  tree: [65],
  treegrid: [66],
  treeitem: [91],
  video: [107],
  window: [23, 69],
};
const NAMES = new Map(
  Object.entries(NUMBERS).flatMap(([name, numbers]) => numbers.map((number) => [number, name] as const)),
);

/** A page's own role, the first of `xmlRoles`, is finer than AT-SPI's, which has no feed, grid or main. */
export function roleName(role: number, xmlRoles = ''): string {
  const [given] = /^[a-z-]+/.exec(xmlRoles) ?? [];
  if (given === 'image') return 'img';
  return given && given !== 'none' && given !== 'presentation' ? given : (NAMES.get(role) ?? 'generic');
}
