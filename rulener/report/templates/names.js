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

function show() {
  const { text, label, order } = Object.fromEntries(new FormData(form));
  const words = plain(text).split(/\s+/);
  const fitting = rows.filter((row) => (!label || row.label === label) && words.every((word) => row.searched.includes(word)));
  fitting.sort((one, other) => other[order] - one[order]);
  body.replaceChildren(...fitting.slice(0, limit).map((row) => row.element));
  more.hidden = fitting.length <= limit;
  drawChart(fitting.slice(0, chart.dataset.size), order);
  const counts = [fitting, rows].map((some) => some.length.toLocaleString("en"));
  document.getElementById("shown").textContent = `${counts[0]} of ${counts[1]} names`;
}

form.addEventListener("input", () => {
  limit = PAGE;
  show();
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  limit += 5 * PAGE;
  show();
});
show();
