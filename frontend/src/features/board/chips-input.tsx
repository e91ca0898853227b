import { cn, Input } from '@/ui';
import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { t } from './card-strings';

export function Chip({
  name,
  mono,
  onRemove,
  children,
}: {
  name: string;
  mono?: boolean;
  onRemove: () => void;
  children?: ReactNode;
}) {
  return (
    <span
      className={cn(
        'inline-flex h-5 max-w-full items-center rounded bg-selected pl-1.5 text-xs text-soft',
        mono && 'font-mono',
      )}
    >
      {children ?? <span className="truncate">{name}</span>}
      <button
        aria-label={t('remove', { name })}
        onClick={onRemove}
        className="grid size-5 shrink-0 place-items-center rounded text-muted hover:text-ink"
      >
        <X className="size-3" />
      </button>
    </span>
  );
}

interface ChipsInputProps {
  label: string;
  placeholder: string;
  values: string[];
  onChange: (values: string[]) => void;
  mono?: boolean;
}

/** A set of short texts. Enter, or leaving the field, adds what is typed. */
export function ChipsInput({ label, placeholder, values, onChange, mono }: ChipsInputProps) {
  const [text, setText] = useState('');
  function add() {
    const value = text.trim();
    if (value && !values.includes(value)) onChange([...values, value]);
    setText('');
  }
  return (
    <div className="flex min-h-7 min-w-0 flex-1 flex-wrap items-center gap-1 px-2 py-1">
      {values.map((value, index) => (
        <Chip key={index} name={value} mono={mono} onRemove={() => onChange(values.toSpliced(index, 1))} />
      ))}
      <Input
        bare
        aria-label={label}
        placeholder={values.length > 0 ? t('addAnother') : placeholder}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onEnter={add}
        onBlur={add}
        onEscape={text ? () => setText('') : undefined}
        className="w-16 flex-1"
      />
    </div>
  );
}
