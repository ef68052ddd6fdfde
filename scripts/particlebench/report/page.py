"""Puts the report's HTML together. All text from a result file is escaped here."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path

import pandas

from particlebench.cases import doubts
from particlebench.charts.gallery import Section
from particlebench.conclusion import Conclusion
from particlebench.labels import counted, printable
from particlebench.report import summary

MEDIA_TYPES = {".png": "image/png", ".svg": "image/svg+xml"}
RESULTS_TABLE = """\
<p><label>Filter <input id="filter" type="search" placeholder="words that a row must contain">
</label> <span id="count" role="status"></span></p>
<noscript><p>This table needs JavaScript.</p></noscript>
<div class="scroll"><table id="rows"><thead><tr></tr></thead><tbody></tbody></table></div>
<p><button id="more" hidden>Show more</button></p>"""


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _text(lines: str) -> str:
    return escape("\n".join(map(printable, lines.split("\n"))))


def _note(text: str) -> str:
    return f'<p class="note">Note: {escape(text)}.</p>' if text else ""


def _table(header: Sequence[str], lines: Sequence[Sequence[str]], total: int = 0) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    head = f"<thead>{row('th', header)}</thead>" if header else ""
    body = "".join(row("td", line) for line in lines)
    rest = f"these are the first {len(lines)} of {total:,}; All results has the rest"
    return (f'<div class="scroll"><table>{head}<tbody>{body}</tbody></table></div>'
            + _note(rest if total > len(lines) else ""))


def _pictures(section: Section) -> str:
    left_out = section.possible - len(section.pictures)
    return "\n".join(
        f'<img alt="{escape(f"{section.kind.heading}: {picture.title}")}" '
        f'src="data:{MEDIA_TYPES[picture.path.suffix]};base64,'
        f'{base64.b64encode(picture.path.read_bytes()).decode()}">' for picture in section.pictures
    ) + _note(f"plot --max-charts N draws {left_out:,} more of these" * (left_out > 0))


def _answer(lines: Sequence[str]) -> str:
    """A line's indent says what it is: a sentence, an item of the one before, or code."""
    def block(line: str) -> str:
        kind = {0: "sentence", 2: "item"}.get(len(line) - len(line.lstrip()), "code")
        return f'<p class="{kind}">{_text(line[4:] if kind == "code" else line.strip())}</p>'

    return f'<section class="answer">{"".join(block(line) for line in lines if line)}</section>'


def _conclusion(conclusion: Conclusion) -> str:
    return (_answer([conclusion.last_line, *(f"  {note}" for note in conclusion.notes)])
            + f"<h2>{_text(conclusion.heading)}</h2>"
            + _table(conclusion.table[0], conclusion.table[1:]))


def render_report(rows: pandas.DataFrame, sections: Sequence[Section], notes: Sequence[str],
                  answers: Sequence[Sequence[str]], conclusion: Conclusion | None) -> str:
    parts = [(section.kind.name, section.kind.heading, _pictures(section)) for section in sections]
    untimed, total = summary.untimed(rows)
    if untimed:
        parts.append(("failed", "Failed or skipped",
                      _table(summary.UNTIMED_HEADER, untimed, total)))
    parts.append(("results", "All results", RESULTS_TABLE))
    parts.append(("details", "Machine details", "".join(
        f"<h3>{escape(source)}</h3>{_table([], lines)}"
        for source, lines in summary.machines(rows).items())))

    # No "<" may reach the script element, or a label could close it.
    data = json.dumps(summary.all_results(rows), separators=(",", ":")).replace("<", "\\u003c")
    script = _asset("table.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = ("default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
              f"script-src 'sha256-{digest}'")
    links = " ".join(f'<a href="#{name}">{heading}</a>' for name, heading, _ in parts)
    body = "\n".join(f'<section id="{name}"><h2>{heading}</h2>\n{content}</section>'
                     for name, heading, content in parts)
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>particlebench report</title>
<style>{_asset("report.css")}</style>
</head>
<body>
<h1>particlebench report</h1>
{_conclusion(conclusion) if conclusion else ""}
{"".join(map(_answer, answers))}
<p>{counted(len(rows), "case")} from {escape("; ".join(rows["source"].unique()))}.</p>
{"".join(map(_note, [doubts(rows).removesuffix("."), *notes]))}
<nav>{links}</nav>
{body}
<script id="data" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"""
