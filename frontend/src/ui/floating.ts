/** Classes shared by menus, selects and popovers, so that everything that floats looks alike. */
export const floating = 'z-50 animate-appear rounded-lg bg-raised text-sm shadow-float outline-none';

export const floatingItem =
  'flex h-7 cursor-default items-center gap-2 rounded-md px-2 outline-none select-none data-disabled:opacity-45 data-highlighted:bg-selected';
