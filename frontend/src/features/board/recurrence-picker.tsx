import { call } from '@/api';
import { formatRecurrence } from '@/i18n';
import { Button, cn, FieldError, floatingItem, Input, Popover } from '@/ui';
import { useMutation } from '@tanstack/react-query';
import { Repeat } from 'lucide-react';
import { useState } from 'react';
import { t } from './card-strings';
import type { Field } from './use-card-form';

const presets = ['daily', 'weekdays', 'weekly', 'every 2 weeks', 'monthly', 'yearly', ''];

/** Offers the usual rules, and takes any other as typed. The backend refuses one that it cannot read. */
export function RecurrencePicker({ field, due }: { field: Field<string>; due: Field<string> }) {
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState<string>();
  const say = (rule: string) => formatRecurrence(rule) || t('never');
  function choose(rule: string) {
    field.set(rule);
    setTyped(undefined);
    setOpen(false);
  }
  const read = useMutation({
    meta: { inline: true },
    mutationFn: (text: string) => call('card.parseRecurrence', { recurrence: text, due: due.value }),
    onSuccess(rule) {
      if (rule.due !== due.value) due.stage(rule.due);
      choose(rule.recurrence);
    },
  });
  const trigger = (
    <Button
      variant="ghost"
      icon={Repeat}
      aria-label={`${t('recurrence')}: ${say(field.value)}`}
      className={cn('min-w-0 shrink px-2 font-normal', !field.value && 'text-muted')}
    >
      <span className="truncate">{say(field.value)}</span>
    </Button>
  );
  return (
    <Popover
      trigger={trigger}
      label={t('recurrence')}
      open={open}
      onOpenChange={setOpen}
      className="w-60 p-1"
    >
      {presets.map((rule) => (
        <button
          key={rule}
          onClick={() => choose(rule)}
          className={cn(floatingItem, 'w-full hover:bg-selected focus-visible:bg-selected')}
        >
          {say(rule)}
        </button>
      ))}
      <div className="-mx-1 mt-1 border-t px-2 pt-2 pb-1">
        <Input
          aria-label={t('customRule')}
          placeholder={t('customRule')}
          spellCheck={false}
          value={typed ?? field.value}
          onChange={(event) => setTyped(event.target.value)}
          onEnter={() => read.mutate(typed ?? field.value)}
        />
        <FieldError error={read.error} />
        <p className="mt-1.5 px-1 text-xs text-muted">{t('ruleExamples')}</p>
      </div>
    </Popover>
  );
}
