import { ChevronRight } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import type { ReactNode } from 'react';

interface DisclosureProps {
  title: ReactNode;
  defaultOpen?: boolean;
  className?: string;
  children: ReactNode;
}

/** A quiet heading that folds its content away. Folded content is not rendered. */
export function Disclosure({ title, defaultOpen, className, children }: DisclosureProps) {
  return (
    <Collapsible.Root defaultOpen={defaultOpen} className={className}>
      <Collapsible.Trigger className="group flex h-7 items-center gap-1 rounded-md text-xs font-medium text-muted transition hover:text-ink">
        {title}
        <ChevronRight className="size-3 transition group-aria-expanded:rotate-90" />
      </Collapsible.Trigger>
      <Collapsible.Content>{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
