"""JUnit XML: one test case per check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from honcho_audit.render.phrases import finding_lines
from honcho_audit.report import Report
from honcho_audit.text.safety import visible


def render(report: Report) -> str:
    suite = Element("testsuite", name=f"honcho-audit {report.command}")

    def case(name: str) -> Element:
        return SubElement(suite, "testcase", classname=f"honcho-audit.{report.command}", name=name)

    def add(parent: Element, tag: str, message: str, text: str = "") -> None:
        SubElement(parent, tag, message=visible(message)).text = visible(text or message, "\n")

    for check in report.checks:
        element = case(check.id)
        findings = [finding for finding in report.findings if finding.check == check.id]
        text = "\n\n".join("\n".join(finding_lines(finding)) for finding in findings)
        if check.outcome in ("errored", "skipped"):
            add(element, "error" if check.outcome == "errored" else "skipped", check.reason or "")
        elif failing := [finding for finding in findings if finding.fails(report.fail_on)]:
            add(element, "failure", failing[0].message, text)
        elif findings:
            SubElement(element, "system-out").text = visible(text, "\n")
    if report.missed:
        add(case(report.command), "failure", report.headline)
    elif not report.checks:
        case(report.command)
    totals = {"tests": str(len(suite))}
    for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        totals[name] = str(len(suite.findall(f"testcase/{tag}")))
    suite.attrib |= totals
    SubElement(suite, "system-out").text = "\n".join(
        map(visible, [report.headline, *report.warnings])
    )
    root = Element("testsuites", totals)
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
