// The findings of `memlint check`, the gravest first.
"use strict";

const SEVERITIES = ["error", "warning", "info"];
const findings = SEVERITIES.flatMap((severity) => report.findings.filter((finding) => finding.severity === severity));

function findingEntry({ path, line, rule, severity, message }) {
  const tag = html(`span.tag.${severity}`, {}, severity);
  const subject = html("div.subject", {}, tag, pathLink(path, line), html("span.muted", {}, rule));
  return html("div.entry", {}, subject, html("p", {}, withLinks(message)));
}

const findingsView = {
  prepare() {
    const severities = SEVERITIES.map((severity) => [severity, totals.findings[severity] ?? 0]);
    addOptions($("#view-findings [name=severity]"), severities);
    addOptions($("#view-findings [name=rule]"), tally(findings.map((finding) => finding.rule)));
  },
  draw({ severity, rule }) {
    const listed = findings.filter(
      (each) => (!severity || each.severity === severity) && (!rule || each.rule === rule),
    );
    const total = severity ? (totals.findings[severity] ?? 0) : sum(Object.values(totals.findings));
    const nothing = empty("No findings", findings.length ? "Try another severity or rule." : "Every rule is content.");
    replace(
      $("#finding-list"),
      listed.length ? batched(listed, findingEntry) : nothing,
      !rule && privateRest(total - listed.length),
    );
  },
};
