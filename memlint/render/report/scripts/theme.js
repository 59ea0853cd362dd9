// Light or dark: the system's choice, until the reader makes their own.
"use strict";

const { dataset: look } = document.documentElement;
look.theme = recall("localStorage", "theme") ?? "";

function switchTheme() {
  const isDark = look.theme ? look.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  look.theme = isDark ? "light" : "dark";
  keep("localStorage", "theme", look.theme);
}
