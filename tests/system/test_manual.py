"""The manual's examples, typed as they stand, and its links."""

import re
import textwrap
import unittest
from pathlib import Path

from harness import ClusterTest

ROOT = Path(__file__).resolve().parents[2]


class Examples(ClusterTest):
    CONF = ClusterTest.CONF.replace("n[1-2]", "n[1-4]")

    def test_running_jobs(self):
        lines = [line for line in (ROOT / "docs/jobs.md").read_text().splitlines() if line.startswith("    ")]
        self.assertIn("hello from n2", self.output("bash", "-ec", textwrap.dedent("\n".join(lines))))
        self.assertCountEqual((self.work / "all.out").read_text().split(), map(str, range(1, 21)))


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        for page in ROOT / "README.md", *ROOT.glob("docs/*.md"):
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings])

    def test_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        self.assertEqual([page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme], [])
