// The findings of `memlint check`, the gravest first.
"use strict";

const SEVERITIES = ["error", "warning", "info"];
const findings = SEVERITIES.flatMap((severity) => report.findings.filter((finding) => finding.severity === severity));

function findingEntry(finding) {
  const tag = html(`span.tag.${finding.severity}`, {}, finding.severity);
  return gradedEntry(tag, finding, finding.rule, withLinks(finding.message));
}

const findingsView = gradedView({
  noun: "finding",
  items: findings,
  grade: "severity",
  kind: "rule",
  grades: SEVERITIES,
  counts: totals.findings,
  build: findingEntry,
  nothing: ["No findings", findings.length ? "Try another severity or rule." : "Every rule is content."],
});
