import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { Button } from './button';
import { Notice } from './notice';
import { t } from './strings';

interface Draft {
  text: string;
  /** The stored text that it was typed over. */
  base: string;
}

const useStore = create(persist<Record<string, Draft>>(() => ({}), { name: 'cairn.revisions' }));

/** A draft that rewords a stored text. Like `useDraft`, it outlives its field until it is saved or discarded. */
export function useRevision(key: string, stored: string) {
  const kept = useStore((all) => all[key]);
  const { text, base } = kept && kept.text !== stored ? kept : { text: stored, base: stored };
  function setText(next: string) {
    useStore.setState(
      ({ [key]: replaced, ...others }) =>
        next === stored ? others : { ...others, [key]: { text: next, base } },
      true,
    );
  }
  return {
    text,
    base,
    stored,
    setText,
    unsaved: text !== stored,
    /** The stored text has changed since the draft was begun. */
    outdated: base !== stored,
    discard: () => setText(stored),
  };
}

/** Says that a field shows a draft, and which newer text saving it would replace. */
export function RevisionNotice({ revision }: { revision: ReturnType<typeof useRevision> }) {
  const { unsaved, outdated, stored, discard } = revision;
  if (!unsaved) return null;
  const action = (
    <Button size="sm" onClick={discard}>
      {t('discard')}
    </Button>
  );
  return (
    <Notice tone={outdated ? 'warning' : 'neutral'} action={action} className="mt-2">
      {t(outdated && stored ? 'outdated' : 'unsaved')}
      {outdated && stored && <p className="mt-1 line-clamp-6 whitespace-pre-wrap text-soft">{stored}</p>}
    </Notice>
  );
}
