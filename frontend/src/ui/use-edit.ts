import { errorMessage } from '@/api';
import { useRef, useState, type ChangeEvent } from 'react';

interface Edit {
  text: string;
  /** The saved value when typing began. */
  base: string;
  error?: string;
}

/**
 * Edits a saved value in place: Enter or leaving the field saves, and Escape gives up. When `save`
 * rejects, the typed text stays, with the reason in `error`. `save` should resolve once `value` is current.
 */
export function useEdit(value: string, save: (text: string, base: string) => Promise<unknown>) {
  const [edit, setEdit] = useState<Edit>();
  const saving = useRef<Edit>(undefined);

  function commit() {
    if (!edit || saving.current === edit) return;
    if (edit.text === value) {
      setEdit(undefined);
      return;
    }
    saving.current = edit;
    // Whoever saves again after a refusal has seen the current value, and means to replace it.
    save(edit.text, edit.error ? value : edit.base).then(
      () => setEdit((now) => (now === edit ? undefined : now && { ...now, base: edit.text.trim() })),
      (error: unknown) => setEdit((now) => now && { ...now, error: errorMessage(error) }),
    );
  }

  return {
    error: edit?.error,
    field: {
      value: edit?.text ?? value,
      'aria-invalid': edit?.error !== undefined,
      onChange: (event: ChangeEvent<{ value: string }>) =>
        setEdit({ text: event.target.value, base: edit && !edit.error ? edit.base : value }),
      onBlur: () => !edit?.error && commit(),
      onEnter: commit,
      onEscape: edit && (() => setEdit(undefined)),
    },
  };
}
