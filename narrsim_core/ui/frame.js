// Streamlit makes a history entry of each change to the query. Back should lead to the page before.
history.pushState = (state, title, url) => {
  const same = new URL(url, location).pathname === location.pathname;
  History.prototype[same ? "replaceState" : "pushState"].call(history, state, title, url);
};

document.body.onclick = ({ target }) => {
  if (target.closest(".save-chart")) saveChart(target.closest(".save-chart"));
};

// Only the browser can draw a Plotly figure, and `disableDataExport` takes away Plotly's own button.
function saveChart(button) {
  const chart = button.closest("[data-testid=stVerticalBlock]").querySelector(".js-plotly-plot");
  const paper_bgcolor = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  // The page's font is not in the file, so the labels are laid out in one that every machine has.
  const font = (key, value) => (key === "family" ? "Arial, sans-serif" : value);
  Plotly.downloadImage(
    { data: chart.data, layout: { ...JSON.parse(JSON.stringify(chart.layout, font)), paper_bgcolor } },
    { format: "svg", filename: button.value, width: Math.max(chart.clientWidth, 700), height: chart.clientHeight },
  );
}
