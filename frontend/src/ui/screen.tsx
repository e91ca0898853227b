import type { ReactNode } from 'react';

/** The bar at the top of a screen: its title, then `children` from the left; use `ml-auto` for the right. */
export function ScreenHeader({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <header className="flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4">
      <h1 className="min-w-0 truncate font-medium">{title}</h1>
      {children}
    </header>
  );
}

/** A scrolling column at reading width, for screens that are a document rather than a board. */
export function Page({ children }: { children: ReactNode }) {
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex min-h-full max-w-180 flex-col px-8 pt-10 pb-16">{children}</div>
    </div>
  );
}

export function PageTitle({
  title,
  description,
  children,
}: {
  title: string;
  description: string;
  children?: ReactNode;
}) {
  return (
    <header className="mb-6">
      <div className="flex items-center gap-2">
        <h1 className="mr-auto text-xl font-semibold tracking-tight">{title}</h1>
        {children}
      </div>
      <p className="mt-1 text-muted">{description}</p>
    </header>
  );
}
