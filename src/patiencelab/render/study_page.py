"""A study's page: the answer, each chapter's sections, the checks, and how to reproduce it."""

from importlib import import_module

from markupsafe import Markup

from patiencelab.render.page import Section, fill, page
from patiencelab.study.results import StudyResults


def study_page(results: StudyResults) -> str:
    """Render a study. A chapter that needs scripts also has a ``scripts`` function."""
    sections: list[Section] = []
    scripts: list[Markup] = []
    for name, result in results.chapters.items():
        module = import_module(f"patiencelab.render.chapters.{name.replace('-', '_')}")
        sections += module.sections(result, results)
        if hasattr(module, "scripts"):
            scripts += module.scripts()
    if results.checks:
        sections.append(Section("checks", "The checks", fill("checks.html", study=results)))
    sections.append(
        Section("reproduce", "How to reproduce it", fill("reproduce.html", study=results))
    )
    lead = fill("answer.html", study=results)
    return page(results.title, lead=lead, sections=sections, scripts=list(dict.fromkeys(scripts)))
