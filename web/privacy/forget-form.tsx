import { useEffect, useRef, useState } from 'preact/hooks';
import type { ForgetAnswer } from '../../src/domain/forgetting.ts';
import { address, go } from '../address.ts';
import { messageOf, postJson } from '../api.ts';
import { Message } from '../notice.tsx';
import { dropPictures } from '../timeline/pictures.ts';
import { type Wish, wishOf } from './forget-link.tsx';
import { ForgetOutcome } from './forget-outcome.tsx';

const FIELDS = [
  { name: 'q', label: 'Words', hint: 'All on the screen at once' },
  { name: 'app', label: 'App', hint: 'Any app' },
  { name: 'from', label: 'From', hint: '10m ago, today, 2026-03-04' },
  { name: 'to', label: 'To', hint: 'Now' },
] as const;

interface Progress {
  readonly busy?: 'previewing' | 'erasing';
  readonly answer?: ForgetAnswer;
  readonly problem?: string;
}

const given = (typed: string): string | undefined => typed.trim() || undefined;
const inOurWords = (error: unknown): string =>
  messageOf(error).replaceAll('start_time', 'From').replaceAll('end_time', 'To');

/** Only what has been previewed can be erased: any change to the form takes the button away. */
export function ForgetForm() {
  const [wish, setWish] = useState(() => wishOf(address.value));
  const [{ busy, answer, problem }, setProgress] = useState<Progress>({});
  const latest = useRef(wish);
  latest.current = wish;
  const words = { query: given(wish.q), app: given(wish.app) };
  const isEmpty = !Object.values(wish).some(given);

  const preview = async (): Promise<void> => {
    setProgress({ busy: 'previewing' });
    const next = await postJson<ForgetAnswer>('/forget', {
      ...words,
      start_time: given(wish.from),
      end_time: given(wish.to),
    }).then(
      (answer) => ({ answer }),
      (error: unknown) => ({ problem: inOurWords(error) }),
    );
    if (latest.current === wish) setProgress(next);
  };
  const erase = async ({ range }: ForgetAnswer): Promise<void> => {
    setProgress({ busy: 'erasing', answer });
    try {
      setProgress({ answer: await postJson('/forget', { ...words, ...range, confirm: true }) });
      // On a recorded screen, the form itself would put the words back into the history.
      setWish(wishOf('/privacy'));
      if (address.value.startsWith('/privacy')) go('/privacy', 'step');
    } catch (error) {
      setProgress({ problem: inOurWords(error) });
    }
    dropPictures();
  };
  const amend = (change: Partial<Wish>): void => {
    setWish({ ...wish, ...change });
    setProgress({});
  };
  useEffect(() => void (isEmpty || preview()), []);

  return (
    <section class="panel forget" aria-label="Forget">
      <h2>Forget</h2>
      <p class="muted">Erases for good the text and pictures that match all that you fill in.</p>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void preview();
        }}
      >
        {FIELDS.map(({ name, label, hint }) => (
          <label key={name}>
            {label}
            <input
              class="control"
              placeholder={hint}
              autocomplete="off"
              spellcheck={false}
              disabled={busy === 'erasing'}
              value={wish[name]}
              onInput={({ currentTarget }) => amend({ [name]: currentTarget.value })}
            />
          </label>
        ))}
        <button type="submit" class="control" disabled={isEmpty || busy !== undefined}>
          {busy === 'previewing' ? 'Looking…' : 'Preview'}
        </button>
      </form>
      {problem && (
        <div class="problem" role="alert">
          <Message text={problem} />
        </div>
      )}
      {answer && <ForgetOutcome answer={answer} />}
      {answer && !answer.erased && answer.total > 0 && (
        <button
          type="button"
          class="control dangerous"
          disabled={busy !== undefined}
          onClick={() => erase(answer)}
        >
          {busy === 'erasing' ? 'Erasing…' : 'Erase for good'}
        </button>
      )}
    </section>
  );
}
