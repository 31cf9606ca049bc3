const form = document.getElementById("filters");
const errors = [...document.querySelectorAll("#errors > li")];
const cells = [...document.querySelectorAll("#confusion button")];
let chosenCell = "";

function applyFilters() {
  const { label, kind, rule, text } = Object.fromEntries(new FormData(form));
  const wanted = text.trim().toLowerCase();
  let shown = 0;
  for (const error of errors) {
    const data = error.dataset;
    const fits =
      (!label || data.labels.split(" ").includes(label)) &&
      (!kind || data.kind === kind) &&
      (!rule || data.rule === rule) &&
      (!chosenCell || data.cell === chosenCell) &&
      (!wanted || error.querySelector(".context").textContent.toLowerCase().includes(wanted));
    error.hidden = !fits;
    shown += fits;
  }
  for (const cell of cells) cell.setAttribute("aria-pressed", cell.dataset.cell === chosenCell);
  const count = `${shown.toLocaleString("en")} of ${errors.length.toLocaleString("en")}`;
  document.getElementById("shown").textContent = chosenCell ? `${chosenCell}: ${count}` : count;
}

function chooseCell(name) {
  form.reset();
  chosenCell = name;
  applyFilters();
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("clear").addEventListener("click", () => chooseCell(""));
for (const cell of cells) {
  cell.addEventListener("click", () => {
    chooseCell(cell.dataset.cell === chosenCell ? "" : cell.dataset.cell);
    if (chosenCell) document.getElementById("all-errors").scrollIntoView();
  });
}
applyFilters();
