"""Usage: extract_samples.py OUTPUT PAGE...

Writes the C++ samples of Markdown pages as one source. A sample that defines functions stands by itself. The others of a
page become one function, in which each sees those before it, and the names that given.hpp declares for the page.
"""

import json
import re
import sys
from pathlib import Path

SAMPLE = re.compile(r"^```cpp\n(.*?)^```", re.MULTILINE | re.DOTALL)
FUNCTION_HEAD = re.compile(r"^[\w:<>]+ \w+\(.*(\) \{|,)$", re.MULTILINE)
INCLUDE = r"^#include.*"
TYPE_DEFINITION = r"^struct.*\};$|^(?:template|struct)\b(?:.*\n)+?\};"


def take_out(pattern: str, code: str) -> tuple[str, str]:
    """What matches, and the rest with its lines in place."""
    found = "".join(f"{match}\n" for match in re.findall(pattern, code, re.MULTILINE))
    return found, re.sub(pattern, lambda match: "\n" * match[0].count("\n"), code, flags=re.MULTILINE)


def page_source(page: Path) -> str:
    text = page.read_text(encoding="utf-8")
    namespace = page.stem.lower().replace("-", "_")
    source = ""
    statements = []
    for sample in SAMPLE.finditer(text):
        line = text.count("\n", 0, sample.start(1)) + 1
        place = f"#line {line} {json.dumps(str(page), ensure_ascii=False)}\n"
        is_whole = FUNCTION_HEAD.search(sample[1])
        head, code = take_out(INCLUDE if is_whole else f"{INCLUDE}|{TYPE_DEFINITION}", sample[1])
        source += head
        if is_whole:
            source += f"namespace {namespace}_{line} {{\n{place}{code}}}\n"
        else:
            statements.append(f"{{\n{place}{code}")
    body = "".join(statements) + "}" * len(statements)
    return f"{source}namespace pages::{namespace} {{\nvoid samples() {{\n{body}}}\n}}\n"


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    pages = "".join(page_source(Path(page)) for page in sys.argv[2:])
    Path(sys.argv[1]).write_text(f'#include "given.hpp"\n{pages}', encoding="utf-8")
