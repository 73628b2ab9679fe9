// Filters, search and keys. The page is complete without them.
//   article[data-label]      a unit that is searched, and that j and k visit; it may have a data-standing
//   article[data-uncounted]  one that the totals leave out, and so do the filters and their count
//   [data-verdict]           a claim inside one, or outside with data-of naming its article
//   [data-group]             hidden when all the articles and claims in it are
//   [data-error]             what n and p visit
//   button[data-filter]      filters by "standing" or "verdict", for its value
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [search, clear, shown, keys] = ["search", "clear", "shown", "keys"].map((id) => document.getElementById(id));
const articles = all("article[data-label]");
const buttons = all("button[data-filter]");
const texts = new Map();
let chosen = null;
const isCounted = (article) => !("uncounted" in article.dataset);

// NFKC reads a bold or an italic letter of a formula as the plain one.
const folded = (text) => text.normalize("NFKC").toLowerCase();

function matches(article, words) {
  if (!texts.has(article)) texts.set(article, folded(article.textContent));
  return words.every((word) => texts.get(article).includes(word));
}

// The articles that `query` names by a label, as in "exercise 4.9" or "4.9#3", or by a location, as in "notes.md:32".
function findNamedArticles(query) {
  const labels = [query, query.replace(/^(exercise|problem|section|ex\.?)\s*/, "").replace(/(\s*#\S*|,? display \S+)$/, "")];
  const labelled = articles.filter((article) => labels.includes(folded(article.dataset.label)));
  const [, file, line] = query.match(/^(.+?):(\d+)(:\d+)?$/) ?? [];
  if (labelled.length || !file) return labelled;
  const inFile = articles.filter((article) => matches(article, [file]));
  const getLines = (article) => all(".verdict small", article).map((label) => parseInt(label.textContent.slice(5)));
  const getDistance = (article) => Math.min(...getLines(article).map((number) => Math.abs(number - line)));
  const starting = inFile.filter((article) => article.dataset.label === line);
  const distances = inFile.map(getDistance);
  const minDistance = distances.reduce((a, b) => Math.min(a, b), Infinity);
  return starting.length ? starting : inFile.filter((_, index) => distances[index] === minDistance);
}

function update() {
  const query = folded(search.value).trim();
  const words = query.split(/\s+/).filter(Boolean);
  const wanted = (name) => (chosen?.dataset.filter === name ? chosen.value : null);
  const [verdict, standing] = [wanted("verdict"), wanted("standing")];
  const named = query ? findNamedArticles(query) : [];
  const filtering = Boolean(query || chosen);
  for (const claim of all("[data-verdict]")) claim.hidden = verdict !== null && claim.dataset.verdict !== verdict;
  for (const article of articles) {
    const found = named.length ? named.includes(article) : !query || matches(article, words);
    const holds = verdict === null || (isCounted(article) && article.querySelector("[data-verdict]:not([hidden])"));
    article.hidden = !(found && holds && (standing === null || article.dataset.standing === standing));
  }
  for (const row of all("[data-of]")) row.hidden ||= document.getElementById(row.dataset.of).hidden;
  for (const group of all("[data-group]")) {
    const inside = group.closest("article");
    const kept = inside || !group.querySelector("article") ? "[data-verdict]" : "article";
    group.hidden = (inside ? verdict !== null : filtering) && !group.querySelector(`${kept}:not([hidden])`);
  }
  for (const cell of all(".map a")) cell.classList.toggle("dim", target(cell).hidden);
  for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
  const counted = articles.filter(isCounted);
  const shownCount = counted.filter((article) => !article.hidden).length;
  const otherCount = articles.filter((article) => !article.hidden).length - shownCount;
  shown.textContent = filtering ? `${shownCount} of ${counted.length} shown${otherCount ? `, and ${otherCount} more` : ""}` : "";
  clear.hidden = !filtering;
  saveFilter();
}

// The filter is kept in the query string, so that it survives a reload and is part of a copied link.
function saveFilter() {
  const url = new URL(location.href);
  for (const name of ["q", "standing", "verdict"]) url.searchParams.delete(name);
  if (search.value) url.searchParams.set("q", search.value);
  if (chosen) url.searchParams.set(chosen.dataset.filter, chosen.value);
  if (url.href !== location.href && !url.href.startsWith("about:")) history.replaceState(null, "", url);
}

function restoreFilter() {
  const parameters = new URLSearchParams(location.search);
  search.value = parameters.get("q") ?? "";
  chosen = buttons.find((button) => parameters.get(button.dataset.filter) === button.value) ?? null;
  if (search.value || chosen || clear.hidden === false) update();
}

// Articles out of view have estimated heights, so a restored scroll offset would point at another article.
function scrollToHash() {
  const element = document.getElementById(location.hash.slice(1));
  history.scrollRestoration = element ? "manual" : "auto";
  if (element?.closest("[hidden]")) reset();
  element?.scrollIntoView();
}

const target = (link) => document.getElementById(link.getAttribute("href").slice(1));

function reset() {
  search.value = "";
  chosen = null;
  update();
}

function visit(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView();
}

function move(selector, forward) {
  const stops = all(selector).filter((stop) => !stop.closest("[hidden]"));
  const top = (element) => element.getBoundingClientRect().top;
  const here = stops.indexOf(document.activeElement);
  const box = document.activeElement.getBoundingClientRect();
  if (here >= 0 && box.bottom > 0 && box.top < innerHeight) visit(stops[here + (forward ? 1 : -1)]);
  else visit(forward ? stops.find((stop) => top(stop) > 60) : stops.findLast((stop) => top(stop) < 50));
}

const actions = {
  "/": () => search.select(),
  j: () => move("article[data-label]", true),
  k: () => move("article[data-label]", false),
  n: () => move("[data-error]", true),
  p: () => move("[data-error]", false),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    reset();
    search.blur();
  } else if (event.target === search) {
    if (event.key === "Enter") visit(articles.find((article) => !article.hidden));
  } else if (Object.hasOwn(actions, event.key)) {
    event.preventDefault();
    if (event.key === "/") search.focus();
    actions[event.key]();
  }
});

// A link to something that a filter hides lifts the filter first.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link && target(link)?.closest("[hidden]")) reset();
});

for (const button of buttons) {
  button.disabled = false;
  button.addEventListener("click", () => {
    chosen = chosen === button ? null : button;
    update();
  });
}
search.addEventListener("input", update);
clear.addEventListener("click", reset);
addEventListener("popstate", restoreFilter);
addEventListener("hashchange", scrollToHash);
addEventListener("load", () => document.fonts.ready.then(scrollToHash));

// Paper cannot scroll, so a fraction or a matrix that is wider than its column there is set smaller.
const PRINTED_COLUMN_EMS = 40;
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint.push(...all("details.how:not([open])"));
  for (const steps of openedForPrint) steps.open = true;
  const parts = all("math:not([style])").filter((part) => part.textContent.length > 40);
  const widths = parts.map((part) => part.getBoundingClientRect().width / parseFloat(getComputedStyle(part).fontSize));
  parts.forEach((part, i) => widths[i] && part.style.setProperty("--fit", Math.min(1, PRINTED_COLUMN_EMS / widths[i])));
});
addEventListener("afterprint", () => {
  for (const steps of openedForPrint) steps.open = false;
  openedForPrint = [];
});
search.hidden = keys.hidden = false;
restoreFilter();
