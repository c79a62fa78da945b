"""JUnit XML: one test case per check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...states import Outcome
from ...text import visible
from ..findings import finding_lines
from ..report import Report


def render(report: Report) -> str:
    answer = report.answer
    suite = Element("testsuite", name=f"honcho-audit {report.command}")

    def case(name: str) -> Element:
        return SubElement(suite, "testcase", classname=f"honcho-audit.{report.command}", name=name)

    def add(parent: Element, tag: str, message: str, text: str = "") -> None:
        line = visible(message)
        SubElement(parent, tag, message=line).text = visible(text, "\n") or line

    for check in answer.checks:
        element = case(check.id)
        findings = [finding for finding in answer.findings if finding.check == check.id]
        text = "\n\n".join("\n".join(finding_lines(finding)) for finding in findings)
        if not check.ran:
            add(
                element,
                "error" if check.outcome is Outcome.ERRORED else "skipped",
                check.reason or "",
            )
        elif failing := [finding for finding in findings if finding.failing]:
            add(element, "failure", failing[0].message, text)
        elif not check.read_all:
            add(element, "skipped", f"Partial: it {check.reason}", text)
        elif findings:
            SubElement(element, "system-out").text = visible(text, "\n")
    if answer.missed:
        add(case(report.command), "failure", report.headline)
    elif not answer.checks:
        case(report.command)
    totals = {"tests": str(len(suite))}
    for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        totals[name] = str(len(suite.findall(f"testcase/{tag}")))
    suite.attrib |= totals
    SubElement(suite, "system-out").text = "\n".join(
        map(visible, [report.headline, *answer.warnings])
    )
    root = Element("testsuites", totals)
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
