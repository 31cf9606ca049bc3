const PAGE = 200; // laying out every row of a large collection would take seconds
const form = document.getElementById("filters");
const body = document.querySelector("#names tbody");
const chart = document.getElementById("chart");
const more = document.getElementById("more");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...body.rows].map((element) => ({
  element,
  ...element.dataset,
  name: element.querySelector("bdi").textContent,
  searched: plain(`${element.cells[0].textContent} ${element.querySelector(".link")?.textContent ?? ""}`),
}));
let limit = PAGE;

function made(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function drawChart(top, order) {
  chart.parentElement.hidden = !top.length;
  document.getElementById("chart-title").textContent = `Most ${order}`;
  chart.replaceChildren(
    ...top.flatMap((row) => {
      const bar = made("i", "");
      bar.style.cssText = `--hue:${row.hue};--share:${row[order] / top[0][order]}`;
      const count = `${Number(row[order]).toLocaleString("en")} ${row.label}`;
      return [made("span", "name", row.name), made("span", "bar", bar, count)];
    }),
  );
}

let found; // parsed when the first row is opened

function mentionsOf(row) {
  found ??= JSON.parse(document.getElementById("mentions").textContent);
  const [documents, mentions] = [found[0], found[1][row.number]];
  const cell = Object.assign(made("td", ""), { colSpan: row.element.cells.length, dir: "auto" });
  const further = Object.assign(made("button", "open", "Show more mentions"), { type: "button" });
  cell.style.cssText = `--hue:${row.hue}`;
  let shown = 0;
  function add() {
    for (const end = Math.min(shown + PAGE, mentions.length); shown < end; shown++) {
      const [number, before, text, after] = mentions[shown];
      if (number !== mentions[shown - 1]?.[0]) cell.append(made("h3", "", documents[number]));
      cell.append(made("p", "", before, made("mark", "", text), after));
    }
    further.hidden = shown === mentions.length;
    cell.append(further);
  }
  further.addEventListener("click", add);
  add();
  return made("tr", "mentions", cell);
}

function toggle(row, button) {
  row.opened?.remove();
  row.opened = row.opened ? null : mentionsOf(row);
  if (row.opened) row.element.after(row.opened);
  button.setAttribute("aria-expanded", Boolean(row.opened));
}

function show() {
  const { text, label, order } = Object.fromEntries(new FormData(form));
  const words = plain(text).split(/\s+/);
  const fitting = rows.filter((row) => (!label || row.label === label) && words.every((word) => row.searched.includes(word)));
  fitting.sort((one, other) => other[order] - one[order]);
  body.replaceChildren(...fitting.slice(0, limit).flatMap((row) => [row.element, ...(row.opened ? [row.opened] : [])]));
  more.hidden = fitting.length <= limit;
  drawChart(fitting.slice(0, chart.dataset.size), order);
  const counts = [fitting, rows].map((some) => some.length.toLocaleString("en"));
  document.getElementById("shown").textContent = `${counts[0]} of ${counts[1]} names`;
}

form.addEventListener("input", () => {
  limit = PAGE;
  show();
});
body.addEventListener("click", ({ target }) => {
  if (target.matches("[aria-expanded]")) toggle(rows[target.closest("tr").dataset.number], target);
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  limit += 5 * PAGE;
  show();
});
show();
