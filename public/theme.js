// Runs before the first paint, which would otherwise be in the system's theme. client/ui/theme.ts takes over.
document.documentElement.dataset.theme =
  localStorage.getItem("muster.theme")?.replaceAll('"', "") ?? "system";
