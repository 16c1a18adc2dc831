// One listener serves every explorer, whenever Jupyter puts it on the page.
window.edmlabExplorer ??= (/** @type {Event} */ event) => {
  const control = /** @type {HTMLElement} */ (event.composedPath()[0]);
  const root = control.closest(".edmlab-explorer");
  if (!root) return;
  /** @type {{options: string[][], pieces: string[], views: number[][]}} */
  const data = root.explorerData ??= JSON.parse(root.querySelector("script[type='application/json']").textContent);
  let setting = 0;
  root.querySelectorAll("input, select").forEach((each, c) => {
    setting = setting * data.options[c].length + Number(each.value);
    const shown = each.parentElement.querySelector("b");
    if (shown) {
      shown.innerHTML = data.options[c][each.value];
      each.setAttribute("aria-valuetext", shown.textContent);
    }
  });
  root.querySelector(".view").innerHTML = data.views[setting].map(place => data.pieces[place]).join("");
};
document.addEventListener("input", window.edmlabExplorer);
