// Keeps a cloud's page up to date, and sends its buttons.
Behaviour.specify("#flavorfit-board", "flavorfit-board", 0, (board) => {
  const REFRESH_MILLIS = 3000;

  async function refresh() {
    const response = await fetch(board.dataset.url);
    if (response.ok && !response.redirected) {
      board.innerHTML = await response.text();
    }
  }

  async function poll() {
    try {
      // A refresh would take away the selection or the focus of someone who is using the page.
      if (!document.hidden && getSelection().isCollapsed && !board.querySelector(":focus-visible")) {
        await refresh();
      }
    } finally {
      setTimeout(poll, REFRESH_MILLIS);
    }
  }

  board.addEventListener("click", async (event) => {
    const button = event.target.closest("[data-flavorfit-post]");
    if (button) {
      button.disabled = true;
      const response = await fetch(button.dataset.flavorfitPost, { method: "POST", headers: crumb.wrap({}) });
      if (!response.ok) {
        notificationBar.show(`That failed with status ${response.status}`, notificationBar.ERROR);
      }
      await refresh();
    }
  });
  setTimeout(poll, REFRESH_MILLIS);
});
