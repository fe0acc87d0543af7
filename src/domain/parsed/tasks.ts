import { type Branch, first, hasRole, outermost, type Test, under } from './branch.ts';
import { TASK_LISTS, type TaskHint } from './hints.ts';
import { marked } from './mark.ts';
import { addressOf, type Page } from './page.ts';
import { isTime } from './post.ts';
import type { ParsedRecord } from './record.ts';
import { isTable, tableOf } from './table.ts';
import { lineUnder } from './words.ts';

const TASKS = /\b(to-?dos?|to do|tasks|checklist|action items|reminders)\b/i;
const SETTINGS = /\b(settings|preferences|options|filters?|notifications)\b/i;
const COLUMNS = [/^(task|task name|to-?do)$/i, /^(done|completed?)$/i, /^(assignee|assigned to|owner)$/i];

const [isCheckbox, isList, isItem] = [hasRole('checkbox'), hasRole('list'), hasRole('listitem')];
/** Subtasks are read in their own turn, and a due date changes by itself. */
const isBeside: Test = (branch) =>
  isList(branch) || isItem(branch) || isCheckbox(branch) || isTime(branch) || branch.role === 'button';

function task(page: Page, title: string, checkbox: Branch, words: string, actor?: string): ParsedRecord[] {
  if (words === '') return [];
  const text = `[${checkbox.states.includes('checked') ? 'x' : ' '}] ${words}`;
  return [{ kind: 'task', identity: `${addressOf(page)}\n${words}`, title, text, actor }];
}

/** `isInner` closes every item inside this one, which keeps the reading of nested lists linear. */
function listed(page: Page, title: string, item: Branch, isInner: Test, hint?: TaskHint): ParsedRecord[] {
  const [checkbox, another] = outermost(item, isCheckbox, isInner);
  const label = hint?.words ? first(item, marked(hint.words), isInner) : item;
  if (!checkbox?.onScreen || another || !label) return [];
  // Subtasks may run out of view while the task's own words are all there.
  if (!label.isWhole && !first(label, isInner)?.onScreen) return [];
  const words = lineUnder(label, (branch) => isInner(branch) || isBeside(branch));
  return task(page, title, checkbox, words || checkbox.text);
}

function tabled(page: Page, table: Branch): ParsedRecord[] {
  const { headers, rows } = tableOf(table);
  const columns = COLUMNS.map((name) => headers.findIndex((header) => name.test(header)));
  return rows.flatMap((cells) => {
    const [words, done, owner] = columns.map((column) => cells[column]);
    const checkbox = done && first(done, isCheckbox);
    if (!checkbox || !words?.isWhole) return [];
    return task(page, table.text || page.title, checkbox, lineUnder(words), lineUnder(owner) || undefined);
  });
}

/** A checkbox beside some words is a task only if its list, the heading over it or its page says that it is. */
function plainTasks(page: Page): ParsedRecord[] {
  const [isHeading, isAside] = [hasRole('heading'), hasRole('form', 'navigation', 'menu')];
  const isInner: Test = (branch) => isItem(branch) || isList(branch);
  let heading = '';
  return outermost(page.root, (branch) => isHeading(branch) || isList(branch), isAside).flatMap((branch) => {
    if (isHeading(branch)) heading = lineUnder(branch);
    const names = [branch.text, heading, page.title];
    const title = names.find((name) => TASKS.test(name));
    if (!isList(branch) || title === undefined || names.some((name) => SETTINGS.test(name))) return [];
    return under(branch)
      .filter(isItem)
      .flatMap((item) => listed(page, title, item, isInner));
  });
}

export function tasksIn(page: Page): ParsedRecord[] {
  const hinted = Object.values(TASK_LISTS).flatMap((hint) => {
    const isTask = marked(hint.item);
    const isInner: Test = (branch) => isTask(branch) || isList(branch);
    return under(page.root)
      .filter(isTask)
      .flatMap((item) => listed(page, page.title, item, isInner, hint));
  });
  if (hinted.length > 0) return hinted;
  return [...plainTasks(page), ...outermost(page.root, isTable).flatMap((table) => tabled(page, table))];
}
