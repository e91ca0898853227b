import { useLayoutEffect, useRef, useState, type RefObject } from 'react';

const nearEndPx = 48;

/** Keeps a scroller at its end as its one child grows, until the person scrolls up. */
export function useFollowEnd(scroller: RefObject<HTMLElement | null>) {
  const following = useRef(true);
  const [atEnd, setAtEnd] = useState(true);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let lastTop = 0;
    const onScroll = () => {
      // Growth moves the end away too, so only an upward scroll counts as leaving it.
      if (element.scrollHeight - element.scrollTop - element.clientHeight < nearEndPx)
        following.current = true;
      else if (element.scrollTop < lastTop) following.current = false;
      lastTop = element.scrollTop;
      setAtEnd(following.current);
    };
    const resizes = new ResizeObserver(() => {
      if (following.current) element.scrollTo({ top: element.scrollHeight });
      else onScroll();
    });
    // Following the end would carry a row out of view just as it is opened.
    const onClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest('[data-fold][aria-expanded=false]'))
        following.current = false;
    };
    element.addEventListener('click', onClick);
    resizes.observe(element);
    resizes.observe(element.firstElementChild);
    // Captured, to see the person's own movement before the virtualizer corrects the offset.
    element.addEventListener('scroll', onScroll, true);
    return () => {
      resizes.disconnect();
      element.removeEventListener('click', onClick);
      element.removeEventListener('scroll', onScroll, true);
    };
  }, [scroller]);

  function jumpToEnd() {
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }
  function leaveEnd() {
    following.current = false;
  }
  return { atEnd, jumpToEnd, leaveEnd };
}
