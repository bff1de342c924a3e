// The contents stay within reach, and a link opens the fold that it points into.
{
  const contents = document.querySelector("nav details");
  const hasMargin = matchMedia("(min-width: 78rem)");
  const placeContents = () => (contents.open = hasMargin.matches);
  hasMargin.addEventListener("change", placeContents);
  placeContents();

  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    return target;
  };
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (link) reveal(link.hash);
    if (link || !event.target.closest("nav")) placeContents();
  });
  addEventListener("hashchange", () => reveal(location.hash));
  addEventListener("load", () => reveal(location.hash)?.closest("details")?.open && reveal(location.hash).scrollIntoView());

  document.querySelector("nav input").addEventListener("change", (event) => {
    for (const fold of document.querySelectorAll("details.fold, details.claim")) fold.open = event.target.checked;
  });
}
