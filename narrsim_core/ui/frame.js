// Streamlit makes a history entry of each change to the query. Back should lead to the page before.
history.pushState = (state, title, url) => {
  const same = new URL(url, location).pathname === location.pathname;
  History.prototype[same ? "replaceState" : "pushState"].call(history, state, title, url);
};

document.body.onclick = ({ target }) => {
  if (target.closest(".st-key-outdated")) return;
  const chart = target.closest(".save-chart")?.closest("[data-testid=stVerticalBlock]");
  chart?.querySelector(".modebar-btn[data-title^=Download]").click();
};
