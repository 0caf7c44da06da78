"""One self-contained HTML file, from a body and the package's style sheets and scripts."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from pathlib import Path

ASSETS = Path(__file__).with_name("assets")


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def page(
    title: str,
    subtitle: str,
    body: str,
    style: str,
    scripts: Sequence[str] = (),
    data: object = None,
    framed: bool = False,
    navigation: str = "",
) -> str:
    """`body` and `navigation` are markup, and the titles are text. The scripts find `data` in `#data`."""
    # The policy is a second guard: even markup that slipped through could neither run nor fetch anything.
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    if scripts:
        code = "\n".join(['"use strict";', *map(asset, scripts)])
        policy += f"; script-src 'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
        # Without a "<", no text can end the element or open a comment in it.
        inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        body += f'<script id="data" type="application/json">{inert}</script>\n<script>{code}</script>'
    markup = f"""<!doctype html>
<html lang="en" class="{"framed" if framed else ""}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{asset("page.css")}{asset(style)}</style>
</head>
<body>
<header>{navigation}<h1>{escape(title)}</h1><p>{escape(subtitle)}</p></header>
{body}
</body>
</html>
"""
    return markup.encode(errors="replace").decode()  # A path in a title need not be valid Unicode.
